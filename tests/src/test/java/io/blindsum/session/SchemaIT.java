package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.ViewMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.RefusedStatementException;
import io.blindsum.testing.SharedNode;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schema statements, metadata, views, keyspaces, and policies that do not fit the schema. */
class SchemaIT {
  private static Shop shop;
  private static CqlSession session;

  @BeforeAll
  static void createTables() {
    shop =
        new Shop(
            """
            tables."KS.staff" {
              email { type = text, equality = true }
              salary { type = decimal, scale = 2 }
              home { type = "frozen<address>" }
            }
            tables."KS.misspelt" { salery { type = int } }
            tables."KS.legacy" { salary { type = int } }
            tables."KS.growing" { a { type = int }, b { type = text } }
            tables."KS.changing" { a { type = int }, home { type = "frozen<place>" } }
            """,
            "CREATE TYPE address (street text)",
            "CREATE TABLE staff (id int PRIMARY KEY, email text, salary decimal, home frozen<address>)");
    session = shop.session;
  }

  @AfterAll
  static void dropTables() {
    shop.close();
  }

  @Test
  void should_store_blobs_and_show_the_applications_types() {
    KeyspaceMetadata keyspace = session.getMetadata().getKeyspace(shop.keyspace).orElseThrow();
    TableMetadata staff = keyspace.getTable("staff").orElseThrow();

    assertThat(staff.getColumn("salary").orElseThrow().getType()).isEqualTo(DataTypes.DECIMAL);
    assertThat(staff.getColumn("home").orElseThrow().getType())
        .isEqualTo(keyspace.getUserDefinedType("address").orElseThrow());
    assertThat(staff.describe(false)).contains("decimal").doesNotContain("blob");
    assertThat(session.refreshSchema().getKeyspace(shop.keyspace).orElseThrow().getTable("staff"))
        .contains(staff);
    assertThat(shop.raw("SELECT email, salary, home FROM KS.staff").getColumnDefinitions())
        .map(ColumnDefinition::getType)
        .containsOnly(DataTypes.BLOB);
  }

  @Test
  void should_read_a_view_under_the_policy_of_its_table() {
    session.execute(
        """
        CREATE MATERIALIZED VIEW by_email AS SELECT id, email, salary FROM staff
          WHERE email IS NOT NULL AND id IS NOT NULL PRIMARY KEY (email, id)
        """);
    session.execute("INSERT INTO staff (id, email, salary) VALUES (1, 'ann@example.org', 1.50)");
    BoundStatement select =
        session.prepare("SELECT * FROM by_email WHERE email = ?").bind("ann@example.org");

    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () ->
                assertThat(session.execute(select))
                    .map(Row::getFormattedContents)
                    .containsExactly("[email:'ann@example.org', id:1, salary:1.50]"));
    ViewMetadata view =
        session.getMetadata().getKeyspace(shop.keyspace).flatMap(k -> k.getView("by_email")).get();
    assertThat(view.getPartitionKey().get(0).getType()).isEqualTo(DataTypes.TEXT);
  }

  @Test
  void should_store_nothing_if_the_policy_misspells_a_column() {
    session.execute("CREATE TABLE misspelt (id int PRIMARY KEY, salary int)");

    assertRefused("INSERT INTO misspelt (id, salary) VALUES (1, 100)", "salery");
    assertThat(shop.raw("SELECT * FROM KS.misspelt")).isEmpty();
  }

  @Test
  void should_store_nothing_in_a_keyspace_that_the_policy_does_not_name() {
    String other = SharedNode.newKeyspace();
    shop.raw("CREATE TABLE " + other + ".staff (id int PRIMARY KEY, salary decimal)");
    String insert = "INSERT INTO staff (id, salary) VALUES (2, 100)";
    try (CqlSession moving = shop.open(Shop.driver(), shop.settings())) {
      moving.execute(insert);

      assertThatThrownBy(
              () -> moving.execute(SimpleStatement.newInstance(insert).setKeyspace(other)))
          .isInstanceOf(RefusedStatementException.class);
      moving.execute("USE " + other);
      assertThatThrownBy(() -> moving.execute(insert))
          .isInstanceOf(RefusedStatementException.class)
          .hasMessageContainingAll(other + ".staff", "plain-tables");

      SimpleStatement select = SimpleStatement.newInstance("SELECT salary FROM staff WHERE id = 2");
      assertThat(moving.execute(select.setKeyspace(shop.keyspace)).one().getBigDecimal(0))
          .isEqualTo("100");
      assertThat(shop.raw("SELECT * FROM " + other + ".staff")).isEmpty();
    } finally {
      shop.raw("DROP KEYSPACE " + other);
    }
  }

  @Test
  void should_point_to_migrate_if_the_column_is_still_plain() {
    shop.raw("CREATE TABLE KS.legacy (id int PRIMARY KEY, salary int)");

    assertRefused("INSERT INTO legacy (id, salary) VALUES (1, 100)", "migrate");
  }

  @Test
  void should_let_alter_table_add_a_column_that_the_policy_expects() {
    shop.raw("CREATE TABLE KS.growing (id int PRIMARY KEY, a blob)");
    assertRefused("INSERT INTO growing (id, a) VALUES (1, 5)", "growing.b");

    session.execute("ALTER TABLE growing ADD b text");
    session.execute("INSERT INTO growing (id, a, b) VALUES (1, 5, 'five')");

    assertThat(session.execute("SELECT * FROM growing").one().getFormattedContents())
        .isEqualTo("[id:1, a:5, b:'five']");
  }

  @Test
  void should_follow_new_columns_and_fields_in_a_prepared_statement() {
    session.execute("CREATE TYPE place (street text)");
    session.execute("CREATE TABLE changing (id int PRIMARY KEY, a int, home frozen<place>)");
    session.execute("INSERT INTO changing (id, a, home) VALUES (1, 5, {street: 'Elm'})");
    PreparedStatement select = session.prepare("SELECT * FROM changing WHERE id = ?");
    session.execute(select.bind(1));

    session.execute("ALTER TABLE changing ADD \"A first\" text");
    session.execute("ALTER TYPE place ADD zip int");
    session.execute("INSERT INTO changing (id, home) VALUES (2, {street: 'Oak', zip: 7})");

    assertThat(session.execute(select.bind(1)).one().getFormattedContents())
        .isEqualTo("[id:1, \"A first\":NULL, a:5, home:{street:'Elm',zip:NULL}]");
    assertThat(session.execute(select.bind(2)).one().getUdtValue("home").getInt("zip"))
        .isEqualTo(7);
    assertThat(select.getResultSetDefinitions().get("a").getType()).isEqualTo(DataTypes.INT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE INDEX ON staff (salary)",
        "ALTER TABLE staff RENAME salary TO pay",
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM staff PRIMARY KEY (salary, id)",
      })
  void should_refuse_a_definition_that_cannot_work_on_cells(String cql) {
    assertRefused(cql, "staff.salary");
  }

  @Test
  void should_let_system_tables_through() {
    assertThat(session.execute("SELECT release_version FROM system.local").one().getString(0))
        .isEqualTo(SharedNode.version().toString());
  }

  private static void assertRefused(String cql, String reason) {
    assertThatThrownBy(() -> session.execute(cql))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContaining(reason);
  }
}
