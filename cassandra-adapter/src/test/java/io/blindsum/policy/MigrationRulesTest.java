package io.blindsum.policy;

import static com.datastax.oss.driver.api.core.CqlIdentifier.fromCql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationRulesTest {
  private static final Policy BEFORE =
      Policy.builder().withColumn("k.t", "a", "int").withStoredAs("k.t", "t1").build();

  @Test
  void should_describe_the_old_table_alike_in_a_file_and_in_code() {
    Policy parsed =
        Policy.parse(
            """
            blindsum.plain-tables = ["*"]
            blindsum.tables."k.t" {
              stored-as = t2, migration = dual-write, a.type = int, b.type = text
              migrate-from { stored-as = t1, a.type = int }
            }
            """);
    Policy built =
        Policy.builder()
            .withPlainTables("*")
            .withColumn("k.t", "a", "int")
            .withColumn("k.t", "b", "text")
            .withStoredAs("k.t", "t2")
            .withDualWrite("k.t")
            .withMigrateFrom("k.t", BEFORE)
            .build();

    for (Policy policy : List.of(parsed, built)) {
      List<TablePolicy> tables = policy.tables().get(0).tablesInUse();
      assertThat(tables).map(TablePolicy::storedName).containsExactly(fromCql("t1"), fromCql("t2"));
      assertThat(tables.get(0).columns()).isEqualTo(BEFORE.tables().get(0).columns());
      assertThat(List.of("t", "t1", "t2", "t3"))
          .filteredOn(name -> policy.isPlain(fromCql("k"), fromCql(name)))
          .containsExactly("t3");
    }
  }

  @Test
  void should_refuse_an_earlier_policy_that_does_not_say_how_the_table_is_stored() {
    Policy migrating =
        Policy.parse(
            "blindsum.tables.\"k.t\" { a.type = int, stored-as = t1, migration = dual-write }");

    assertThatThrownBy(() -> Policy.builder().withMigrateFrom("k.u", BEFORE))
        .hasMessageContaining("no entry for the table");
    assertThatThrownBy(() -> Policy.builder().withMigrateFrom("k.t", migrating))
        .hasMessageContaining("Cut over first");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stored-as = t2, migrate-from.b.type = int                       | encrypts b, but the new table would get it in the clear
          stored-as = t2, migrate-from.a.type = text                      | a has the type text in migrate-from
          migrate-from.a.type = int                                       | migrate-from needs stored-as
          stored-as = t2, migrate-from { a.type = int, stored-as = t2 }   | names the table of migrate-from
          stored-as = t2, migrate-from { a.type = int, stored-as = u }    | migrate-from.stored-as: u already belongs to k.u
          stored-as = t2, migrate-from { a.type = int, stored-as = u1 }   | u1 already belongs to k.u
          stored-as = t2, migrate-from { a.type = int, stored-as = logs } | plain-tables lists k.logs
          stored-as = t2, migrate-from { stored-as = t1 }                 | migrate-from has no column
          stored-as = t2, migrate-from {}                                 | migrate-from is empty
          stored-as = t2, migrate-from = t1                               | migrate-from has type STRING
          stored-as = t2, migrate-from.a.scale = 2                        | migrate-from.a: type is missing
          stored-as = t2, migrate-from.migration = dual-write             | Finish one migration
          """)
  void should_refuse_a_migration_that_cannot_be_right(String keys, String reason) {
    String hocon =
        """
        blindsum.plain-tables = ["k.logs"]
        blindsum.tables."k.t" { a.type = int, %s }
        blindsum.tables."k.u" { a.type = int, stored-as = u1 }
        """;

    assertThatThrownBy(() -> Policy.parse(hocon.formatted(keys)))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining(reason);
  }
}
