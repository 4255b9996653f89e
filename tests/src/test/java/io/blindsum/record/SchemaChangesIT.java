package io.blindsum.record;

import static io.blindsum.record.Clients.refusal;
import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.CheckReport;
import io.blindsum.EncryptedSession;
import io.blindsum.PolicyCheck;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records through CREATE, ALTER and DROP. */
class SchemaChangesIT {
  private static final String TYPE = "CREATE TYPE person (first text, last text)";
  private static final String SWAPPED = "CREATE TYPE person (last text, first text)";

  private final Clients clients = new Clients();

  @AfterEach
  void close() {
    clients.close();
  }

  @Test
  void should_keep_the_applications_comment_apart_from_the_record() {
    CqlSession session = clients.client("c { type = int }");
    run(
        session,
        "CREATE TABLE t (id int PRIMARY KEY, c int) WITH comment = 'it''s\nmine' AND gc_grace_seconds = 600;");
    String record = clients.comment().substring("it's\nmine\n".length());
    assertThat(record).startsWith("blindsum-record 1 {").doesNotContain("\n");
    assertThat(commentSeenBy(session)).isEqualTo("it's\nmine");

    PreparedStatement alter = session.prepare("ALTER TABLE t WITH comment = $$new$$");
    session.execute(alter.bind());
    assertThat(clients.comment()).isEqualTo("new\n" + record);

    CqlSession stale = clients.client(clients.policy("plain-tables = [\"*\"]"), clients.keyring);
    run(stale, "ALTER TABLE t WITH gc_grace_seconds = 700 AND COMMENT = 'blindsum-record 1 {}'");
    assertThat(clients.comment()).isEqualTo(record);
    assertThat(commentSeenBy(clients.client("c { type = int }"))).isEmpty();
  }

  private String commentSeenBy(CqlSession session) {
    TableMetadata table =
        session.getMetadata().getKeyspace(clients.keyspace).get().getTable("t").get();
    return (String) table.getOptions().get(CqlIdentifier.fromCql("comment"));
  }

  @Test
  void should_replay_old_scripts_under_todays_policy() {
    CqlSession session = clients.client("pay { type = int }, who { type = person }");
    String insert = "INSERT INTO t (id, n, pay) VALUES (1, 1, 5)";

    run(
        session,
        "CREATE TABLE t (id int PRIMARY KEY, n int)",
        "CREATE INDEX ON t (n)",
        "CREATE MATERIALIZED VIEW v AS SELECT id, n FROM t WHERE id IS NOT NULL AND n IS NOT NULL PRIMARY KEY (n, id)",
        "ALTER TABLE t ADD pay int",
        SWAPPED,
        "DROP TYPE person",
        TYPE);
    assertThat(refusal(() -> session.execute(insert))).contains(".t.who", "no such column");
    refusal(() -> session.execute("SELECT id FROM t"));
    run(session, "ALTER TABLE t ADD who person", insert);

    assertThat(rows(session, "SELECT pay FROM t")).containsExactly(List.of(5));
    CheckReport report = ((EncryptedSession) session).check();
    assertThat(report.mismatches()).isEmpty();
    assertThat(report.notes()).as("the record is complete").isEmpty();
  }

  @Test
  void should_let_older_clients_go_on_when_a_column_is_added() {
    CqlSession older = clients.client("c { type = int }");
    run(older, "CREATE TABLE t (id int PRIMARY KEY, c int)", "INSERT INTO t (id, c) VALUES (1, 1)");
    clients.keepRecord(false);

    run(clients.client("c { type = int }, ssn { type = text }"), "ALTER TABLE t ADD ssn text");

    assertThat(clients.comment()).contains("\"c\":{\"type\":\"int\"", "\"ssn\":{\"type\":\"text\"");
    assertThat(refusal(() -> older.execute("UPDATE t SET ssn = 0x01 WHERE id = 1")))
        .contains("`ssn { type = text }`");
    assertThat(rows(older, "SELECT sum(c) FROM t")).containsExactly(List.of(1));
  }

  @Test
  void should_not_record_a_policy_that_the_cells_contradict() {
    run(
        clients.client("c { type = int }"),
        "CREATE TABLE t (id int PRIMARY KEY, c int)",
        "INSERT INTO t (id, c) VALUES (1, 1)");
    clients.keepRecord(false);

    run(clients.client("c { type = date }"), "ALTER TABLE t ADD IF NOT EXISTS c date");
    run(
        clients.client(clients.protect("c { type = int }, d { type = int }"), Keyring.generate()),
        "ALTER TABLE t ADD d int");

    assertThat(clients.comment()).isEmpty();
  }

  @Test
  void should_forget_a_dropped_column() {
    run(
        clients.client("c { type = int }, d { type = int }"),
        "CREATE TABLE t (id int PRIMARY KEY, c int, d int)");
    CqlSession session = clients.client("c { type = int }");

    run(session, "ALTER TABLE t DROP d");
    assertThat(clients.comment()).contains("\"c\"").doesNotContain("\"d\"");

    run(session, "ALTER TABLE t ADD d blob", "INSERT INTO t (id, d) VALUES (1, 0x01)");
  }

  @Test
  void should_refuse_changes_that_only_the_record_shows_to_be_wrong() {
    run(
        clients.client("id { type = text, equality = true }"),
        "CREATE TABLE t (id text PRIMARY KEY, n int)");
    CqlSession stale = clients.client(clients.policy("plain-tables = [\"*\"]"), clients.keyring);
    CqlSession stranger = clients.client(clients.protect("d { type = int }"), Keyring.generate());

    assertThat(refusal(() -> stale.execute("ALTER TABLE t RENAME id TO name")))
        .contains(".t.id is encrypted");
    assertThat(refusal(() -> stranger.execute("ALTER TABLE t ADD d int")))
        .contains(clients.keyring.id());
  }

  @Test
  void should_refuse_a_column_that_is_in_neither_list() {
    CqlSession session = clients.client("plain-columns = [id, later], c { type = int }");
    assertThat(
            refusal(() -> session.execute("CREATE TABLE t (id int PRIMARY KEY, c int, ssn text)")))
        .contains(".t.ssn");
    run(session, "CREATE TABLE t (id int PRIMARY KEY, c int)", "ALTER TABLE t ADD later int");
    refusal(() -> session.execute("ALTER TABLE t ADD ssn text"));

    run(clients.plain, "ALTER TABLE t ADD ssn text");

    assertThat(refusal(() -> session.execute("INSERT INTO t (id, ssn) VALUES (1, 'secret')")))
        .contains(clients.table + ".ssn", "`plain-columns += \"ssn\"`");
    refusal(() -> session.execute("INSERT INTO t JSON '{\"id\": 1, \"ssn\": \"secret\"}'"));
    run(session, "INSERT INTO t (id, c, later) VALUES (1, 2, 3)");
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_not_drop_a_type_that_an_encrypted_column_uses(boolean recorded) {
    CqlSession session = clients.client("c { type = \"map<int, frozen<person>>\" }");
    run(session, TYPE, "CREATE TABLE t (id int PRIMARY KEY, c map<int, frozen<person>>)");
    clients.keepRecord(recorded);

    assertThat(refusal(() -> session.execute("DROP TYPE person")))
        .contains(clients.table + ".c", "person");
    refusal(() -> session.execute("DROP TYPE IF EXISTS " + clients.keyspace + ".PERSON"));
    refusal(() -> session.execute("ALTER TYPE person ALTER first TYPE blob"));
    if (recorded) {
      refusal(
          () -> clients.client(clients.policy(""), clients.keyring).execute("DROP TYPE person"));
    }

    run(session, "DROP TABLE t", "DROP TYPE person");
  }

  @Test
  void should_refuse_a_type_that_was_made_anew_with_its_fields_swapped() {
    Policy policy = clients.protect("c { type = person }");
    CqlSession session = clients.client(policy, clients.keyring);
    run(
        session,
        TYPE,
        "CREATE TABLE t (id int PRIMARY KEY, c person)",
        "INSERT INTO t (id, c) VALUES (1, {first: 'Ada', last: 'King'})");

    run(clients.plain, "DROP TYPE person", SWAPPED);
    session.refreshSchema();

    assertThat(refusal(() -> session.execute("SELECT c FROM t")))
        .contains(clients.table + ".c", "(last text, first text)", "`" + TYPE + "`");
    assertThat(PolicyCheck.of(clients.plain, policy, clients.keyring).record().mismatches())
        .isNotEmpty();
    run(clients.plain, "DROP TYPE person", TYPE);
    assertThat(session.execute("SELECT c FROM t").one().getUdtValue(0).getString("first"))
        .isEqualTo("Ada");
  }

  @Test
  void should_follow_fields_that_are_added_or_renamed() {
    CqlSession session = clients.client("c { type = person }");
    run(
        session,
        TYPE,
        "CREATE TABLE t (id int PRIMARY KEY, c person)",
        "INSERT INTO t (id, c) VALUES (1, {first: 'Ada', last: 'King'})");

    run(clients.plain, "ALTER TYPE person ADD born int");
    run(session, "ALTER TYPE person ADD died int", "ALTER TYPE person RENAME first TO given");
    run(session, "ALTER TYPE person RENAME last TO first");

    assertThat(rows(session, "SELECT toJson(c) FROM t"))
        .containsExactly(
            List.of("{\"given\": \"Ada\", \"first\": \"King\", \"born\": null, \"died\": null}"));
    run(
        clients.plain,
        "DROP TYPE person",
        "CREATE TYPE person (given text, first text, died int, born int)");
    session.refreshSchema();
    refusal(() -> session.execute("SELECT c FROM t"));
  }

  @Test
  void should_name_the_cql_type_for_a_java_name_in_lower_case() {
    CqlSession session = clients.client("c { type = string }");

    assertThat(refusal(() -> session.execute("CREATE TABLE t (id int PRIMARY KEY, c text)")))
        .contains(".t.c", "Did you mean text?");
  }
}
