package io.blindsum.internal.plan;

import static io.blindsum.internal.plan.FakeSchema.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final Policy POLICY =
      Policy.parse(
          """
          blindsum {
            plain-tables = ["shop.products", "shop.v_*", "other.*"]
            tables."shop.staff" {
              email { type = text, equality = true }
              badge { type = int, equality = true, unordered = true }
              salary { type = int }
              budget { type = int }
              tags { type = "set<text>" }
            }
            tables."shop.typo" { salery { type = int } }
            tables."shop.legacy" { salary { type = int } }
          }
          """);
  private static final Catalog CATALOG =
      new Catalog(
          POLICY,
          new FakeSchema()
              .table(
                  "staff",
                  "email blob partition",
                  "year int clustering",
                  "badge blob clustering",
                  "salary blob",
                  "budget blob static",
                  "tags blob",
                  "team text")
              .view("v_teams", "staff", "team text partition", "email blob clustering")
              .view("v_pay", "staff", "email blob partition", "salary blob")
              .table("products", "id int partition")
              .table("other.staff", "k int partition", "salary int")
              .table("typo", "id int partition", "salary int")
              .table("legacy", "id int partition", "salary int"));

  private static Plan.Rewritten rewrite(String cql) {
    return (Plan.Rewritten) FakeSession.plan(cql, SHOP, CATALOG);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO staff(email,year,budget)VALUES('777',1,777) | INSERT INTO shop.staff(email,year,budget)VALUES(?,1,?)
          INSERT INTO"staff"JSON '{"salary": 777}' DEFAULT UNSET | INSERT INTO shop.staff JSON ? DEFAULT UNSET
          UPDATE staff SET tags = {'777'} /* 777 */ WHERE email = :e AND year = :y AND badge = 777 | UPDATE shop.staff SET tags = ? WHERE email = ? AND year = :y AND badge = ?
          UPDATE staff SET salary = 777 WHERE email IN ('777', ?) AND(year,badge)IN((1, 777), ?) | UPDATE shop.staff SET salary = ? WHERE email = ? AND year = ? AND badge = ?
          UPDATE staff SET salary = null WHERE email IN ('777', ?) | UPDATE shop.staff SET salary = ? WHERE email IN (?, ?)
          UPDATE staff SET team = :t WHERE email = '777' IF budget > 777 | UPDATE shop.staff SET team = :t WHERE email = ? IF budget = ?
          DELETE salary FROM staff WHERE email IN ('777', ?) | DELETE salary FROM shop.staff WHERE email IN (?, ?)
          SELECT * FROM staff WHERE (year, badge) IN ((1, 777), ?) | SELECT * FROM shop.staff WHERE (year, badge) IN ((1, ?), ?)
          SELECT * FROM staff WHERE token(email) > token('777') | SELECT * FROM shop.staff WHERE token(email) > token(?)
          SELECT toJson(salary), ttl(salary) FROM staff | SELECT email, year, badge, salary, ttl(salary) FROM shop.staff
          SELECT JSON budget * 777, tags['777'] FROM staff WHERE email = '777'LIMIT 5 | SELECT email, budget, year, badge, tags FROM shop.staff WHERE email = ? LIMIT 5
          SELECT maxwritetime(tags) FROM staff | SELECT writetime(tags), email, year, badge, tags FROM shop.staff
          SELECT team AS a, budget AS a FROM staff | SELECT team, email, budget FROM shop.staff
          SELECT year FROM staff WHERE (budget > 777) AND team = 'a' PER PARTITION LIMIT 1 LIMIT 777 ALLOW FILTERING | SELECT email, budget, year, token(email), badge FROM shop.staff WHERE team = 'a' ALLOW FILTERING
          SELECT * FROM staff WHERE email = '777' AND (year, badge) > (1, 777) ALLOW FILTERING | SELECT year, badge, email, email, budget, badge, salary, tags, team FROM shop.staff WHERE email = ? ALLOW FILTERING
          UPDATE staff SET team = 'a' WHERE email = '777' AND year = 1 AND badge = 777 IF tags CONTAINS '777' | UPDATE shop.staff SET team = 'a' WHERE email = ? AND year = ? AND badge = ? IF tags = ?
          SELECT salary FROM v_pay WHERE email = '777' | SELECT salary, email AS "blindsum key email", year AS "blindsum key year", badge AS "blindsum key badge" FROM shop.v_pay WHERE email = ?
          SELECT JSON budget, email FROM staff | SELECT  budget, email FROM shop.staff
          BEGIN BATCH DELETE FROM products WHERE id = 1 DELETE FROM staff WHERE email = '777' APPLY BATCH | BEGIN BATCH DELETE FROM shop.products WHERE id = 1 DELETE FROM shop.staff WHERE email = ? APPLY BATCH
          ALTER TABLE typo ADD salery INT | ALTER TABLE shop.typo ADD salery blob
          """)
  void should_send_no_value_of_an_encrypted_column(String cql, String sent) {
    Plan.Rewritten plan = rewrite(cql);

    assertThat(plan.rewrite().template().text()).isEqualTo(sent);
    assertThat(Explanation.of(plan, Aggregation.AUTO)).contains(sent).doesNotContain("777");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM staff WHERE salary = 777 | Add ALLOW FILTERING
          SELECT * FROM staff WHERE salary != 777 ALLOW FILTERING | but not !=
          SELECT * FROM staff WHERE salary > 777 AND salary >= 1 ALLOW FILTERING | two ends of a range
          SELECT * FROM staff WHERE salary > '777' ALLOW FILTERING | Invalid value for shop.staff.salary
          SELECT * FROM staff WHERE salary > 777 + 1 ALLOW FILTERING | only the server can evaluate
          SELECT * FROM staff WHERE tags = {'777'} ALLOW FILTERING | not frozen
          SELECT * FROM staff WHERE (badge, year) > (777, 1) ALLOW FILTERING | in their order
          SELECT * FROM staff WHERE salary > 777 ORDER BY team ANN OF [1] LIMIT 1 ALLOW FILTERING | nearest rows
          SELECT fold(year) FROM staff WHERE salary > 777 ALLOW FILTERING | Unknown function fold
          SELECT * FROM staff GROUP BY salary | Group in the application
          DELETE FROM staff WHERE email = 'a' AND salary = 777 | SELECT their keys
          SELECT * FROM staff WHERE email > '777' | Add ALLOW FILTERING
          SELECT * FROM staff WHERE (year, badge) > (1, 777) | Add ALLOW FILTERING
          SELECT * FROM staff WHERE token(email) > f('777') | compare its token
          SELECT * FROM staff WHERE token(team) > token('777') | takes the partition key
          SELECT * FROM staff WHERE expr(i, '777') | index expression
          SELECT * FROM staff ORDER BY year, badge | cannot order by it
          SELECT shop.f(salary, 777) FROM staff | Unknown function f
          SELECT salary + (int) fromJson('777') FROM staff | Unknown function fromjson
          SELECT sum(salary) FROM staff WHERE email IN ('777', 'b') ORDER BY year | Drop the ORDER BY
          SELECT token(salary) FROM staff | only the client can compute with it
          SELECT salery * 777 FROM staff | Undefined column name salery
          SELECT * FROM v_new WHERE email = '777' | does not exist
          SELECT * FROM v_teams | shop.staff.email is encrypted, so as a clustering key
          INSERT INTO staff (email, salery) VALUES ('a', 777) | Undefined column name salery
          INSERT INTO staff (email, team) VALUES ('a', 'b', 777) | Unmatched
          INSERT INTO staff (email, budget) VALUES ('a', '777') | Invalid value for shop.staff.budget
          INSERT INTO staff (email, budget) VALUES ('a', shop.f(777)) | Invalid value for shop.staff.budget
          INSERT INTO shop_prod.staff (salary) VALUES (777) | plain-tables += "shop_prod.staff"
          INSERT INTO typo (id, salary) VALUES (1, 777) | the table has no such column
          INSERT INTO legacy (id, salary) VALUES (1, 777) | blindsum migrate
          UPDATE staff SET salary = salary + 777 WHERE email = 'a' | cannot add to it
          UPDATE staff SET tags += {'777'} WHERE email = 'a' | cannot add to it
          UPDATE staff SET team = 'a' WHERE email = 'a' IF tags['777'] = 1 | has no elements to test
          DELETE tags['777'] FROM staff WHERE email = 'a' | one element or field
          CREATE TABLE legacy (id int PRIMARY KEY, salary bigint) | declares bigint
          CREATE TABLE legacy (salary int PRIMARY KEY) | cannot be part of a primary key
          ALTER TABLE staff RENAME email TO mail | cannot be renamed
          ALTER TABLE staff ALTER salary MASKED WITH mask_replace(777) | cannot be renamed, retyped or masked
          CREATE INDEX ON staff (salary) | cannot index it
          CREATE MATERIALIZED VIEW v AS SELECT * FROM staff WHERE email = '777' PRIMARY KEY (email) | only with IS NOT NULL
          UPDATE staff SET salary = 777 WHERE email = 'a' AND year > 1 | no value for the key column year
          INSERT INTO staff (year, budget) VALUES (1, 777) | no value for the key column email
          INSERT INTO staff (email, year, badge, salary) VALUES ('a', shop.f(1), 1, 777) | cannot run a user-defined function
          UPDATE staff SET budget = 777 WHERE email IN ('a', 'b') IF EXISTS | not supported with a condition
          UPDATE staff SET salary = 777 WHERE email = 'a' AND (badge, year) = (1, 1) | in their order
          SELECT DISTINCT budget FROM staff | all the partition key columns
          ALTER TABLE staff ALTER year MASKED WITH DEFAULT | Drop the mask
          CREATE TABLE legacy (id int MASKED WITH DEFAULT PRIMARY KEY, salary int) | Drop the mask
          TRUNCATE unlisted | does not list the table shop.unlisted
          """)
  void should_refuse_with_a_reason_and_no_value(String cql, String reason) {
    assertThatThrownBy(() -> FakeSession.plan(cql, SHOP, CATALOG))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("777");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM products WHERE id = 1",
        "SELECT * FROM system.local",
        "INSERT INTO other.staff (salary) VALUES (1)",
        "GRANT SELECT ON staff TO someone",
        "USE other"
      })
  void should_leave_other_statements_alone(String cql) {
    assertThat(FakeSession.plan(cql, SHOP, CATALOG)).isEqualTo(FakeSession.UNCHANGED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                   | WITH comment = 'RECORD'
          ;                                    | WITH comment = 'RECORD';
          WITH cdc = false                     | WITH cdc = false AND comment = 'RECORD'
          WITH "comment" = 7 AND cdc = false   | WITH "comment" = '7~RECORD' AND cdc = false
          WITH comment = $$it's$$              | WITH comment = 'it''s~RECORD'
          WITH comment = 'blindsum-record 9 x' | WITH comment = 'RECORD'
          """)
  void should_create_a_table_with_its_record(String options, String sent) {
    String record =
        "blindsum-record 1 {\"keyring\":\"%s\",\"retired\":[],\"columns\":{\"salary\":{\"type\":\"int\",\"context\":\"shop.legacy.salary\"}}}"
            .formatted(FakeSession.INSTANCE.keyring().id());

    assertThat(
            rewrite("CREATE TABLE legacy (id int PRIMARY KEY, salary int) " + options)
                .rewrite()
                .template()
                .text())
        .isEqualToIgnoringWhitespace(
            "CREATE TABLE shop.legacy (id int PRIMARY KEY, salary blob)"
                + sent.replace("RECORD", record).replace('~', '\n'));
  }

  @Test
  void should_pin_the_keyspace_of_a_plain_table_that_has_a_protected_namesake() {
    Plan plan =
        FakeSession.plan(
            "UPDATE staff SET salary = 1 WHERE k = 2", CqlIdentifier.fromCql("other"), CATALOG);

    assertThat(plan.touchesProtectedTable()).isFalse();
    assertThat(((Plan.Rewritten) plan).rewrite().template().text())
        .isEqualTo("UPDATE other.staff SET salary = 1 WHERE k = 2");
  }

  @Test
  void should_leave_the_page_size_alone_where_the_server_cannot_page() {
    String select = "SELECT salary FROM staff WHERE email IN ?";

    assertThat(rewrite(select).rewrite().resultCells().pageLimit())
        .isInstanceOf(PageLimit.SizesSeen.class);
    assertThat(rewrite(select + " ORDER BY year").rewrite().resultCells().pageLimit())
        .isEqualTo(PageLimit.NONE);
    assertThat(
            rewrite("SELECT salary FROM staff ORDER BY team ANN OF [1] LIMIT 20")
                .rewrite()
                .resultCells()
                .pageLimit())
        .isEqualTo(PageLimit.NONE);
  }

  @Test
  void should_distrust_an_unknown_view_in_a_keyspace_that_only_looks_like_the_systems() {
    Policy policy =
        Policy.parse(
            "blindsum { plain-tables = [\"*\"], tables.\"system_x.t\" { a { type = int } } }");
    Catalog catalog = new Catalog(policy, new FakeSchema());

    assertThatThrownBy(
            () -> FakeSession.plan("SELECT * FROM system_x.v WHERE a = 1", null, catalog))
        .isInstanceOf(SchemaMismatch.class);
    assertThat(FakeSession.plan("SELECT * FROM system.local", null, catalog))
        .isEqualTo(FakeSession.UNCHANGED);
  }

  @Test
  void should_read_a_static_cell_by_its_partition_alone() {
    Plan.Rewritten plan =
        rewrite(
            "UPDATE staff SET team = 'a' WHERE email = ? AND year = 1 AND badge = 2"
                + " IF budget > 0 AND salary IN ? AND team = 'b'");

    assertThat(((Plan.Conditional) plan).conditions())
        .map(guard -> guard.read().text())
        .containsExactly(
            "SELECT budget FROM shop.staff WHERE email = ? LIMIT 1",
            "SELECT salary FROM shop.staff WHERE email = ? AND year = ? AND badge = ? LIMIT 1");
    assertThat(plan.rewrite().variables().get(1).name().asInternal()).isEqualTo("in(salary)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          salary = 1 | true
          salary IN (1, 2) | true
          salary > 1 | false
          tags CONTAINS 'a' | false
          email < 'a' | false
          """)
  void should_suggest_equality_only_where_it_would_help(String relation, boolean helps) {
    Throwable refusal = catchThrowable(() -> rewrite("SELECT * FROM staff WHERE " + relation));

    assertThat(refusal).hasMessageContaining("ALLOW FILTERING");
    assertThat(refusal.getMessage().contains("equality")).isEqualTo(helps);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT team FROM staff WHERE salary > 777 | Fetched: every row of shop.staff.
          SELECT team FROM staff WHERE salary > 777 AND email = '777' LIMIT 1 | Fetched: every row of shop.staff with email = ?, until the LIMIT is reached.
          SELECT count(*) FROM staff WHERE year > 1 AND salary > 777 LIMIT 1 | Fetched: every row of shop.staff with year > 1.
          """)
  void should_explain_which_rows_a_filter_fetches(String cql, String fetched) {
    String explanation = Explanation.of(rewrite(cql + " ALLOW FILTERING"), Aggregation.SERVER);

    assertThat(explanation.lines()).contains(fetched, "  shop.staff.salary > ...");
    assertThat(explanation).doesNotContain("777");
  }
}
