package io.blindsum.policy;

import static com.datastax.oss.driver.api.core.CqlIdentifier.fromInternal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.core.BlindsumException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableKeysTest {
  private static final CqlIdentifier K = fromInternal("k");
  private static final CqlIdentifier T = fromInternal("t");

  @Test
  void should_bind_each_column_without_a_context_of_its_own_to_the_former_table() {
    Policy policy =
        Policy.parse(
            """
            blindsum.tables."k.t" {
              context-table = "Old.\\"Name\\""
              a { type = int }
              b { type = int, context = mine }
            }
            """);

    assertThat(policy.table(K, T).orElseThrow().columns().entrySet())
        .extracting(column -> column.getValue().spec(K, T, column.getKey()).context())
        .containsExactly("old.Name.a", "mine");
  }

  @Test
  void should_take_a_table_with_only_plain_columns_for_plain() {
    Policy policy =
        Policy.parse(
            """
            blindsum.tables."*.t".plain-columns = [a]
            blindsum.tables."k.t".plain-columns = [B, "\\"C\\""]
            """);

    assertThat(policy.tables()).isEmpty();
    assertThat(policy.withAggregation(Aggregation.CLIENT).isPlain(K, T)).isTrue();
    assertThat(policy.plainColumns(K, T)).contains(Set.of(fromInternal("b"), fromInternal("C")));
    assertThat(policy.plainColumns(T, T)).contains(Set.of(fromInternal("a")));
    assertThat(policy.isPlain(K, K)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "k.t" { a { type = int }, plain-columns = [A] }        | plain-columns lists a, which is encrypted
          "k.t" { a { type = int }, plain-columns = a }          | plain-columns has type STRING
          "k.t" { a { type = int }, context-table = t }          | context-table: 't' is not a table's name
          "k.t" { a { type = int }, context-table = "*.t" }      | context-table must name one table
          "k.t" { plain-columns = [a], stored-as = u }           | has no column
          "*.t".a { type = int }, "k.t".plain-columns = [a]      | another entry encrypts the table
          "k.t".a { type = BigDecimal, scale = 2 }               | Write its CQL type, decimal
          "k.t".a { type = java.math.BigDecimal }                | Write its CQL type, decimal
          "k.t".a { type = String }                              | Write its CQL type, text
          "k.t".a { type = "List<Long>" }                        | Write its CQL type, bigint
          """)
  void should_name_the_mistake(String tables, String message) {
    assertThatThrownBy(() -> Policy.parse("blindsum.tables { " + tables + " }"))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"string", "\"String\"", "Strings"})
  void should_still_take_such_a_name_for_a_user_type(String type) {
    assertThat(ColumnPolicy.builder(type).build().dataType()).isInstanceOf(UserDefinedType.class);
  }
}
