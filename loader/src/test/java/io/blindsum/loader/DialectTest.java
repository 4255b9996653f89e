package io.blindsum.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.loader.dialect.CsvDialect;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backslash escapes, and values as other Cassandra tools spell them. */
class DialectTest {
  private static Parsed read(String text, CsvDialect dialect) {
    return Parsed.of(text, new FileFormat().withDialect(dialect));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"say \\\"hi\\\", go\"",
        "say \\\"hi\\\"",
        "C:\\\\temp",
        "C:\\\\temp\\nnext line",
        "C:\\\\temp\\, or not",
        "\"5\\\"\"",
        "\"C:\\temp \\\"x\\\", y\"",
        "\"C:\\temp \\\"\""
      })
  void should_stop_at_backslashes_that_may_be_escapes(String field) {
    assertThatThrownBy(() -> Parsed.of("id,v\n1," + field + "\n2,x\n"))
        .hasMessageContainingAll("line 2", "--dialect backslash");
  }

  @Test
  void should_take_other_backslashes_for_text() {
    assertThat(Parsed.of("id,v\n1,\\\\server\\share\n2,\"C:\\dir\\\"\n3,\\N\n").rows())
        .containsExactly("1|\\\\server\\share", "2|C:\\dir\\", "3|~");
    assertThat(Parsed.of("id,v\n1,\"[\"\"a\\\"\"\"\"]\"\n2,a\\\\b\n").rows())
        .containsExactly("1|[\"a\\\"\"]", "2|a\\\\b");
    assertThat(read("id,v\n1,a\\\\b\n", CsvDialect.RFC4180).rows()).containsExactly("1|a\\\\b");
  }

  @Test
  void should_undo_backslash_escapes() {
    String text =
        "id,v\n1,\"say \\\"hi\\\", go\"\n2,C:\\\\temp\n3,a\\,b\\nc\\\nd\n4,\\N\n5,\\\\N\n6,\"\\\\\"\n7,\\\"😁\n";

    assertThat(read(text, CsvDialect.BACKSLASH).rows())
        .containsExactly(
            "1|say \"hi\", go", "2|C:\\temp", "3|a,b\nc\nd", "4|~", "5|\\N", "6|\\", "7|\"😁");
  }

  @Test
  void should_follow_the_defaults_of_dsbulk() {
    String text =
        """
        id,note,raw,ok,tags,price
        1,"a \\"b\\" \\\\ \\t",yv4=,1,"[\\"yv4=\\"]",1.500
        2,C:\\\\x,"",0,[],2.500
        3,"",,,,
        4,NULL,0xcafe,,,
        """;
    UnaryOperator<LoadOptions> types =
        o -> o.withType("raw", "blob").withType("ok", "boolean").withType("tags", "list<blob>");

    assertThat(
            Parsed.of(
                    text,
                    o -> types.apply(o).withFormat(new FileFormat().withDialect(CsvDialect.DSBULK)))
                .rows())
        .containsExactly(
            "1|a \"b\" \\ \\t|0xcafe|true|[\"0xcafe\"]|1.500",
            "2|C:\\\\x|0x|false|~|2.500",
            "3||~|~|~|~",
            "4|NULL|0xcafe|~|~|~");
    assertThatThrownBy(() -> Parsed.of("id,raw\n1,yv4=\n", o -> o.withType("raw", "blob")))
        .hasMessageContainingAll("line 2", "--dialect dsbulk");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          set<text> => {'b', 'it''s', 'a, }'} => ["a, }","b","it's"]
          map<text, int> => {'x': 1, 'y': -2} => {"x":1,"y":-2}
          map<time, date> => {10:00:00.000000001: 2021-03-07} => {"10:00:00.000000001":"2021-03-07"}
          map<frozen<list<int>>, boolean> => {[1, 2]: True} => {"[1,2]":true}
          map<frozen<list<int>>, boolean> => {"[1,2]":true} => {"[1,2]":true}
          tuple<int, text, int> => (None, 'a', 3) => [null,"a",3]
          list<timestamp> => ['2021-03-07 10:00:00.001+0000'] => ["2021-03-07T10:00:00.001Z"]
          list<double> => [1e+20, NaN, -Infinity] => [1.0E20,"NaN","-Infinity"]
          list<text> => ["a\\u00e9\\"", "null"] => ["aé\\"","null"]
          """)
  void should_read_collections_as_literals_or_json(String type, String spelt, String expected) {
    assertThat(collection(type, spelt).rows()).containsExactly("r|" + expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "['secret'",
        "['secret' 'b']",
        "[secret]",
        "['secret',]",
        "['secret'] x",
        "['secret}",
        "[null]",
        "[[[[secret]]]]",
        "secret"
      })
  void should_reject_a_malformed_collection(String spelt) {
    assertThat(collection("list<text>", spelt).rejects())
        .singleElement()
        .asString()
        .doesNotContain("secret");
  }

  private static Parsed collection(String type, String spelt) {
    return Parsed.of(
        "k\tv\nr\t" + spelt + "\n",
        o -> o.withType("v", type).withFormat(new FileFormat().withDialect(CsvDialect.RFC4180)));
  }
}
