package io.blindsum.internal.plan;

import static io.blindsum.internal.plan.FakeSchema.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.policy.Policy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** The old table has cells for the salary, and the new one encrypts the mail too. */
  private static Catalog secondMigration(String migration) {
    return new Catalog(
        Policy.parse(
            """
            blindsum.plain-tables = ["*"]
            blindsum.tables."shop.pay" {
              stored-as = pay2, salary.type = int, mail.type = text
              migrate-from { stored-as = pay1, salary.type = int }
              %s
            }
            """
                .formatted(migration)),
        new FakeSchema()
            .table("pay1", "id int partition", "salary blob", "mail text")
            .view("by_mail", "pay1", "mail text partition", "id int clustering", "salary blob")
            .table("pay2", "id int partition", "salary blob", "mail blob"));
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

  @Test
  void should_seal_each_tables_own_columns() {
    Plan.Rewritten plan =
        rewrite(
            "UPDATE pay SET salary = 7, mail = 'm' WHERE id = 1",
            secondMigration("migration = dual-write"));

    assertThat(plan.rewrite().template().text())
        .isEqualTo("UPDATE shop.pay1 SET salary = ?, mail = 'm' WHERE id = ?");
    assertThat(((Plan.Mirrored) plan).mirror().repeat().orElseThrow().text())
        .isEqualTo("UPDATE shop.pay2 SET salary = ?, mail = ? WHERE id = ?");
  }

  @Test
  void should_read_a_view_of_the_old_table_only_until_the_cut_over() {
    String select = "SELECT salary FROM by_mail WHERE mail = 'm'";

    assertThat(
            rewrite(select, secondMigration("migration = dual-write"))
                .rewrite()
                .resultCells()
                .cells())
        .containsOnlyKeys(CqlIdentifier.fromCql("salary"));
    assertThatThrownBy(() -> rewrite(select, secondMigration("")))
        .hasMessageContaining("was migrated from");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pay1", "pay2"})
  void should_let_no_pattern_and_no_unknown_syntax_reach_a_stored_table(String table) {
    for (String migration : List.of("migration = dual-write", "")) {
      Catalog catalog = secondMigration(migration);
      String update = "UPDATE " + table + " SET salary = 0x07 WHERE id = 1";

      assertThatThrownBy(() -> FakeSession.plan(update, SHOP, catalog))
          .hasMessageContaining("is the stored-as table");
      assertThatThrownBy(() -> FakeSession.plan(update + " UNHEARD OF", SHOP, catalog))
          .isInstanceOf(CqlSyntaxException.class);
    }
  }

  @Test
  void should_not_believe_that_a_protected_table_is_a_view_of_a_plain_old_one() {
    Catalog catalog =
        new Catalog(
            Policy.parse(
                """
                blindsum.tables."shop.pay" { stored-as = pay2, migration = dual-write, a.type = int }
                blindsum.tables."shop.staff".salary.type = int
                """),
            new FakeSchema()
                .table("pay", "id int partition", "a int", "salary int")
                .view("staff", "pay", "id int partition", "salary int"));

    assertThatThrownBy(() -> rewrite("SELECT id FROM staff WHERE salary = 7", catalog))
        .hasMessageContaining("is a view");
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
