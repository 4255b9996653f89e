package io.blindsum.internal.plan;

import static io.blindsum.internal.plan.FakeSchema.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorPlannerTest {
  private static final Catalog DUAL_WRITE = catalog("migration = dual-write");

  private static Catalog catalog(String migration) {
    return new Catalog(
        Policy.parse(
            """
            blindsum {
              plain-tables = ["shop.log"]
              tables."shop.pay" {
                stored-as = pay2
                %s
                salary { type = int }
              }
            }
            """
                .formatted(migration)),
        new FakeSchema()
            .table("log", "id int partition")
            .table("pay", "id uuid partition", "c int clustering", "salary int", "l list<int>")
            .table("pay2", "id uuid partition", "c int clustering", "salary blob", "l list<int>"));
  }

  private static Plan.Rewritten rewrite(String cql, Catalog catalog) {
    return (Plan.Rewritten) FakeSession.plan(cql, SHOP, catalog);
  }

  @Test
  void should_give_both_tables_one_generated_value() {
    Plan.Rewritten plan =
        rewrite("INSERT INTO pay (id, c, salary) VALUES (uuid(), 1, 7)", DUAL_WRITE);
    Template repeat = ((Plan.Mirrored) plan).mirror().repeat().orElseThrow();

    assertThat(plan.rewrite().template().text())
        .isEqualTo("INSERT INTO shop.pay (id, c, salary) VALUES (?, 1, 7)");
    assertThat(repeat.text()).isEqualTo("INSERT INTO shop.pay2 (id, c, salary) VALUES (?, ?, ?)");
    assertThat(repeat.parameters().get(0)).isEqualTo(plan.rewrite().template().parameters().get(0));
  }

  @Test
  void should_repeat_only_the_migrated_tables_part_of_a_batch() {
    Plan.Rewritten plan =
        rewrite(
            "BEGIN BATCH DELETE FROM log WHERE id = ?; DELETE FROM pay WHERE id = ?; APPLY BATCH",
            DUAL_WRITE);
    Template repeat = ((Plan.Mirrored) plan).mirror().repeat().orElseThrow();

    assertThat(repeat.text())
        .isEqualToNormalizingWhitespace(
            "BEGIN BATCH DELETE FROM shop.pay2 WHERE id = ?; APPLY BATCH");
    assertThat(repeat.parameters())
        .containsExactly(new Parameter.Passed(plan.rewrite().markers().get(1)));
  }

  @Test
  void should_leave_a_condition_to_the_old_table() {
    Plan.Rewritten plan =
        rewrite("UPDATE pay SET salary = 7 WHERE id = ? AND c = 1 IF salary = 6", DUAL_WRITE);

    assertThat(plan).isInstanceOf(Plan.Mirrored.class);
    assertThat(((Plan.Mirrored) plan).mirror().repeat()).isEmpty();
    assertThat(((Plan.Mirrored) plan).mirror().rows().orElseThrow()).hasSize(1);
  }

  @Test
  void should_read_the_old_table_until_the_cut_over() {
    String select = "SELECT salary FROM shop.pay";

    assertThat(FakeSession.plan(select, SHOP, DUAL_WRITE)).isEqualTo(FakeSession.UNCHANGED);
    assertThat(DUAL_WRITE.isProtected(SHOP, CqlIdentifier.fromCql("pay"))).isFalse();
    assertThat(rewrite(select, catalog("")).rewrite().template().text())
        .isEqualTo(
            "SELECT salary, id AS \"blindsum key id\", c AS \"blindsum key c\" FROM shop.pay2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "UPDATE pay SET l[0] = 1 WHERE id = ? AND c = 1 | position",
        "DELETE FROM pay WHERE id IN (uuid()) | generated value",
        "DELETE FROM pay WHERE id = ? IF EXISTS | must name one row",
        "TRUNCATE pay | both of its tables",
        "SELECT * FROM pay2 | is the stored-as table"
      })
  void should_refuse_what_would_make_the_tables_differ(String cql, String reason) {
    assertThatThrownBy(() -> FakeSession.plan(cql, SHOP, DUAL_WRITE))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
  }
}
