package io.blindsum.internal.plan;

import static io.blindsum.internal.plan.FakeSchema.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnparsedPlannerTest {
  private static final Catalog CATALOG =
      new Catalog(
          Policy.parse(
              """
              blindsum {
                plain-tables = ["shop.items", "shop.files", "shop.new_*", "shop.v_*", "other.*"]
                tables."shop.listed" { plain-columns = [id, data] }
                tables."shop.staff" { salary { type = int } }
                tables."*.wages" { salary { type = int } }
                tables."shop.pay" { stored-as = pay2, migration = dual-write, salary { type = int } }
              }
              """),
          new FakeSchema()
              .table(
                  "items", "id int partition", "n int", "note text", "staff int", "tags set<int>")
              .table("files", "id blob partition", "data blob", "tags map<int,int>")
              .table("listed", "id int partition", "data blob")
              .table("unlisted", "id int partition")
              .table("staff", "id int partition", "salary blob")
              .table("pay", "id int partition", "salary int")
              .table("pay2", "id int partition", "salary blob")
              .table("other.staff", "id int partition", "salary int")
              .table("other.wages", "id int partition", "salary blob")
              .view("v_staff", "staff", "id int partition", "salary blob")
              .view("v_pay", "pay", "id int partition", "salary int")
              .view("v_items", "items", "n int partition"));

  private static Plan plan(String cql) {
    return FakeSession.plan(cql, SHOP, CATALOG);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM items WHERE id NOT IN (1, 2) AND tags NOT CONTAINS 3 ALLOW FILTERING",
        "SELECT id, n FROM shop.items WHERE n BETWEEN 1 AND :most ORDER BY n, id;",
        "select staff from \"items\" where staff = 1 and note = 'staff' bypass cache",
        "SELECT * FROM other.staff WHERE salary = 1 BYPASS CACHE",
        "SELECT * FROM v_items USING TIMEOUT 5s",
        "SELECT * FROM system.local BYPASS CACHE",
        "/* it's traced */ SELECT n | 1 FROM items WHERE note = $$a'b$$",
        "INSERT INTO items (id, tags) VALUES (?, {1, 2}) USING TTL 5 AND TIMEOUT 1s",
        "INSERT INTO items JSON ? USING TIMEOUT 1s",
        "UPDATE items USING TIMEOUT 1s SET n = 1, tags = (set<int>) {2} WHERE id = 1 IF n = 2",
        "DELETE n, note FROM items USING TIMEOUT 1s WHERE id = 1",
        "BEGIN BATCH USING TIMEOUT 1s DELETE FROM items WHERE id = 1; INSERT INTO other.staff (id) VALUES (1) APPLY BATCH",
        "BEGIN TRANSACTION LET r = (SELECT * FROM items WHERE id = 1); SELECT r.n; IF r.n = 1 THEN UPDATE items SET n = 2 WHERE id = 2; END IF COMMIT TRANSACTION",
        "TRUNCATE TABLE items USING TIMEOUT 1m",
        "CREATE TABLE IF NOT EXISTS new_items LIKE items WITH INDEXES",
        "CREATE TABLE new_items (id int PRIMARY KEY, n int CHECK n > 0, s set<int>)",
        "CREATE INDEX ON items ((id), n)",
        "CREATE MATERIALIZED VIEW v_new AS SELECT id, n FROM items WHERE n NOT IN (1) PRIMARY KEY (n, id)",
        "ALTER TABLE items ALTER n CHECK n > 0",
        "PRUNE MATERIALIZED VIEW v_items WHERE n = 1",
        "CREATE SERVICE LEVEL quick WITH timeout = 5ms",
        "LIST SUPERUSERS",
        "SELECT data FROM files WHERE token(id) > ? BYPASS CACHE",
        "SELECT * FROM files WHERE id NOT IN (0x01, textAsBlob('a')) AND data BETWEEN 0x AND ?",
        "INSERT INTO listed JSON ? USING TIMEOUT 1s"
      })
  void should_leave_unknown_syntax_on_plain_tables_to_the_server(String cql) {
    assertThatThrownBy(() -> CqlParser.parse(cql)).isInstanceOf(CqlSyntaxException.class);

    assertThat(plan(cql)).isInstanceOf(Plan.Plain.class);
    assertThat(plan(cql).blobValues().dependsOnConstants()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM staff WHERE salary NOT IN (777)",
        "SELECT * FROM SHOP . \"staff\" WHERE salary NOT IN (777)",
        "SELECT * FROM \"Staff\" WHERE salary NOT IN (777)",
        "SELECT * FROM other.wages WHERE salary NOT IN (777)",
        "SELECT * FROM v_staff WHERE salary NOT IN (777)",
        "SELECT * FROM v_pay WHERE salary NOT IN (777)",
        "SELECT * FROM v_unknown WHERE salary NOT IN (777)",
        "SELECT * FROM unlisted WHERE id NOT IN (777)",
        "SELECT * FROM s777 BYPASS CACHE",
        "SELECT * FROM items, stuff WHERE id = 777",
        "SELECT * FROM items i, stuff WHERE id = 777",
        "SELECT * FROM items JOIN stuff ON x = 777",
        "SELECT * FROM items MERGE staff WHERE id = 777",
        "SELECT * FROM items MERGE v_staff WHERE id = 777",
        "SELECT * FROM items WHERE salary NOT IN (777)",
        "SELECT * FROM items; SELECT 777 FROM items",
        "SELECT * FROM a.items.b WHERE id = 777",
        "SELECT * FROM items # 777",
        "SELECT * FROM items WHERE note = '777",
        "SELECT * FROM items /* /* */ , */ staff WHERE id = 777",
        "SELECT * FROM -- \r items -- \n BYPASS CACHE // staff 777\n",
        "SELECT * FROM items WHERE note = 'a\\' AND note = ' v_staff 777' BYPASS CACHE",
        "SELECT * FROM items WHERE note = 'a; DELETE FROM staff WHERE salary = ' 777",
        "UPDATE pay USING TIMEOUT 1s SET salary = 777 WHERE id = 1",
        "UPDATE pay2 USING TIMEOUT 1s SET salary = 777 WHERE id = 1",
        "UPDTE stuff SET salary = 777 WHERE id = 1",
        "INSERT stuff (salary) VALUES (777)",
        "INSERT INTO items (id, salary) VALUES (1, 777) USING TIMEOUT 1s",
        "BEGIN BATCH DELETE FROM items WHERE id = 1 UPDTE stuff SET n = 777 APPLY BATCH",
        "BEGIN BATCH INSERT INTO items (id) VALUES (1) PUT stuff (n) VALUES (777) APPLY BATCH",
        "BEGIN BATCH INSERT INTO items (id) VALUES (1); PUT stuff 777 APPLY BATCH",
        "BEGIN TRANSACTION LET r = (SELECT * FROM items WHERE id = 1); UPDATE staff SET salary = 777 WHERE id = 1; COMMIT TRANSACTION",
        "CREATE TABLE new_staff LIKE staff",
        "CREATE TABLE wages LIKE items",
        "CREATE TABLE stuff LIKE items",
        "CREATE MATERIALIZED VIEW other.v AS SELECT * FROM wages WHERE salary NOT IN (777)",
        "CREATE INDEX ON staff ((id), salary)",
        "ALTER TABLE staff ALTER salary CHECK salary > 777",
        "DROP TYPE unknown CASCADE",
        "LIST stuff SET salary = 777",
        "UPDATE files USING TIMEOUT 1s SET data = '777' WHERE id = 0x01",
        "INSERT INTO files (id, data) VALUES (0x01, 777) USING TIMEOUT 1s",
        "INSERT INTO files (id) VALUES (0x01), (777)",
        "INSERT INTO files JSON '{\"data\": 777}' USING TIMEOUT 1s",
        "SELECT * FROM files WHERE id BETWEEN 0x01 AND 777",
        "SELECT * FROM files WHERE (id, data) NOT IN ((777, 777))",
        "777"
      })
  void should_refuse_unknown_syntax_that_might_reach_a_protected_table(String cql) {
    assertThatThrownBy(() -> CqlParser.parse(cql)).isInstanceOf(CqlSyntaxException.class);

    assertThatThrownBy(() -> plan(cql))
        .isInstanceOfAny(CqlSyntaxException.class, Refusal.class)
        .hasMessageNotContaining("777");
  }

  @Test
  void should_refuse_a_bare_name_that_has_no_keyspace_or_is_protected_in_another() {
    assertThatThrownBy(() -> FakeSession.plan("SELECT * FROM items BYPASS CACHE", null, CATALOG))
        .isInstanceOf(CqlSyntaxException.class);
    assertThatThrownBy(
            () ->
                FakeSession.plan(
                    "SELECT * FROM staff BYPASS CACHE", CqlNames.parse("other"), CATALOG))
        .isInstanceOf(CqlSyntaxException.class);
  }

  @Test
  void should_keep_the_limit_on_brackets() {
    String cql = "SELECT * FROM items WHERE " + "token(".repeat(100_000);

    assertThatThrownBy(() -> plan(cql)).hasMessageContaining("nests too deeply");
  }

  @Test
  void should_find_the_markers_whose_values_must_be_bytes() {
    Plan plan =
        plan(
            "UPDATE files USING TIMEOUT ? SET tags = {1: abs(:a), 2: :b}, data = :d WHERE id IN ?");

    assertThat(plan.blobValues().markers())
        .extracting(marker -> marker.index() + " " + marker.name())
        .containsExactly("3 d", "4 in(id)");
  }
}
