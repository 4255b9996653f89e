package io.blindsum.internal.value;

import static io.blindsum.internal.value.Samples.hex;
import static io.blindsum.internal.value.Samples.term;
import static io.blindsum.internal.value.Samples.type;
import static io.blindsum.internal.value.Samples.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text                | $$it's$$                              | "it's"
          blob                | 0XCAfe                                | "0xcafe"
          double              | -infinity                             | null
          decimal             | ((1.50))                              | 1.50
          varint              | (int) 5                               | 5
          map<int, text>      | {2: 'b', 1: 'a'}                      | {"1": "a", "2": "b"}
          map<int, text>      | {}                                    | {}
          tuple<int, text>    | (1)                                   | [1, null]
          vector<text, 2>     | ['a', 'bc']                           | ["a", "bc"]
          list<int>           | from_json('[2, 1]')                   | [2, 1]
          int                 | blobAsInt(system.int_as_blob(7))      | 7
          date                | toDate('2024-02-29 23:59Z')           | "2024-02-29"
          timestamp           | to_timestamp(minTimeuuid(86400001))   | "1970-01-02 00:00:00.001Z"
          bigint              | toUnixTimestamp((date) '1970-01-02')  | 86400000
          """)
  void should_evaluate_a_term(String type, String literal, String json) {
    assertThat(Json.toJson(type(type), value(type, literal))).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int             | '777'                 | kind STRING
          tinyint         | 777                   | not a valid tinyint
          ascii           | 'é777'                | well-formed ascii
          inet            | 'host777'             | not looked up
          timestamp       | '777 o''clock'        | not a valid timestamp
          int             | 777 + 1               | only the server
          int             | shop.f(777)           | only the server
          int             | (bigint) 777          | bigint cannot be a int
          int             | fromJson('777x')      | not valid JSON
          date            | toDate(?)             | type hint
          list<int>       | [777, null]           | null is not supported
          list<int>       | [777, ?]              | bind markers
          set<int>        | [777]                 | kind of literal
          tuple<int>      | (777, 1)              | too many
          vector<int, 2>  | [777]                 | needs 2
          address         | {x777: 1}             | unknown field
          """)
  void should_refuse_a_term_without_quoting_it(String type, String literal, String reason) {
    assertThatThrownBy(() -> value(type, literal))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("777")
        .hasNoCause();
  }

  @Test
  void should_make_a_new_id_each_time() {
    assertThat(value("timeuuid", "now()")).isNotEqualTo(value("timeuuid", "now()"));
    assertThat(Order.uuid(value("uuid", "uuid()")).version()).isEqualTo(4);
  }

  @Test
  void should_name_and_type_markers_as_cassandra_does() {
    List<Literals.TypedMarker> variables =
        Literals.markerTypes(
            term("(?, {\"Zip\": ?, street: :street}, textAsBlob(?))"),
            type("tuple<date, address, blob>"),
            CqlIdentifier.fromCql("c"));

    assertThat(variables)
        .map(v -> v.marker().index() + " " + v.name() + " " + v.type())
        .containsExactly(
            "0 c[0] DATE", "1 c[1].Zip INT", "2 street TEXT", "3 arg0(system.textasblob) TEXT");
  }

  @Test
  void should_allow_unset_only_for_a_whole_value() {
    Literals.Markers unset = (marker, type) -> ProtocolConstants.UNSET_VALUE;

    assertThat(Literals.encode(term("(int) ?"), DataTypes.INT, unset))
        .isSameAs(ProtocolConstants.UNSET_VALUE);
    assertThatThrownBy(() -> Literals.encode(term("(?)"), type("tuple<int>"), unset))
        .hasMessageContaining("unset");
    assertThat(Literals.encode(term("(?)"), type("tuple<int>"), (marker, type) -> hex("00000007")))
        .isEqualTo(hex("00000004 00000007"));
  }
}
