package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.EncryptedResultException;
import io.blindsum.RefusedStatementException;
import io.blindsum.testing.SharedNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a migration keeps, notices and refuses, on tables that stand still. */
class MigrateIT {
  private static final String DUAL = ", stored-as = sealed, migration = dual-write";

  private final Jobs jobs = new Jobs();
  private final CqlSession server = SharedNode.session();
  @TempDir Path directory;

  @AfterEach
  void closeSessions() {
    jobs.close();
  }

  @Test
  void should_keep_statics_bare_rows_options_and_the_stamps_of_each_element() {
    String columns =
        "p { type = text, equality = true }, s { type = int }, \"\\\"Sum\\\"\" { type = int },"
            + " hidden { type = \"map<int, text>\" }, home { type = place }";
    jobs.plain(
        "CREATE TYPE $place (town text, zip int, floor int)",
        "CREATE TABLE $t (p text, c int, s int static, label text static, \"Sum\" int, l list<int>,"
            + " m map<int, text>, e set<int>, u place, hidden map<int, text>, home place,"
            + " v vector<float, 2>, PRIMARY KEY (p, c))"
            + " WITH CLUSTERING ORDER BY (c DESC) AND default_time_to_live = 90000 AND comment = 'it''s'",
        "CREATE INDEX by_label ON $t (label)",
        "INSERT INTO $t (p, c, s, \"Sum\", l, m, e, u, hidden, home, v) VALUES ('a', 1, 1, 2, [3, 1, 3],"
            + " {1: 'x'}, {5}, {town: 'T'}, {1: 'h'}, {zip: 7}, [1, 2]) USING TIMESTAMP 10 AND TTL 0",
        "UPDATE $t USING TIMESTAMP 20 AND TTL 50000 SET l = [9] + l, m[0] = 'y', e = e + {4, 6},"
            + " u.floor = 3 WHERE p = 'a' AND c = 1",
        "UPDATE $t USING TIMESTAMP 30 AND TTL 0 SET hidden[2] = 'i' WHERE p = 'a' AND c = 1",
        "UPDATE $t SET \"Sum\" = 5 WHERE p = 'a' AND c = 2",
        "INSERT INTO $t (p, s, label) VALUES ('only statics', 2, 'z') USING TTL 60000",
        "INSERT INTO $t (p, c) VALUES ('bare', 1) USING TTL 0",
        "INSERT INTO $t (p, c) VALUES ('bare', 2) USING TTL 70000");
    String all =
        "SELECT p, c, s, label, \"Sum\", l, m, e, toJson(u), hidden, toJson(home), v, writetime(s), ttl(s),"
            + " writetime(\"Sum\"), ttl(\"Sum\"), writetime(l), writetime(m), writetime(e), ttl(l), ttl(m),"
            + " ttl(e), writetime(u), ttl(u) FROM $t";
    jobs.protect(columns + DUAL);

    assertThat(migrate(false, true)).isEqualTo(new MigrationReport(4, 0));
    assertThat(migrate(false, true)).as("a second time").isEqualTo(new MigrationReport(4, 0));

    jobs.protect(columns + ", stored-as = sealed");
    CqlSession application = jobs.application();
    int start = Jobs.now();
    for (int later : List.of(0, 55_000, 65_000, 75_000, 95_000)) {
      assertThat(jobs.rows(application, all, start + later))
          .containsExactlyInAnyOrderElementsOf(jobs.rows(server, all, start + later));
    }
    assertThat(jobs.notes).anyMatch(note -> note.contains("index by_label is not copied"));
    TableMetadata sealed = table("sealed");
    assertThat(sealed.getOptions())
        .containsEntry(CqlIdentifier.fromCql("default_time_to_live"), 90000);
    assertThat(sealed.getOptions().get(CqlIdentifier.fromCql("comment")))
        .asString()
        .startsWith("it's\nblindsum-record 1 ");
    assertThat(sealed.getClusteringColumns().values())
        .containsExactlyElementsOf(table("t").getClusteringColumns().values());
    assertThat(jobs.notes).noneMatch(note -> note.contains("other options"));

    jobs.plain("ALTER TABLE $sealed WITH default_time_to_live = 0");
    jobs.protect(columns + DUAL);
    jobs.call(job -> prepare(job, false));
    assertThat(jobs.notes)
        .anyMatch(note -> note.endsWith("sealed WITH default_time_to_live = 90000`."));
  }

  @Test
  void should_let_rows_outlive_their_columns_unless_told_that_updates_made_them() {
    jobs.plain("CREATE TABLE $t (id int PRIMARY KEY, a int)", "UPDATE $t SET a = 1 WHERE id = 1");
    jobs.protect("a { type = int }" + DUAL);
    for (boolean inserted : List.of(true, false)) {
      assertThat(migrate(false, inserted).problems()).isZero();
      jobs.plain("DELETE a FROM $sealed WHERE id = 1");
      assertThat(jobs.rows(server, "SELECT id FROM $sealed")).hasSize(inserted ? 1 : 0);
      jobs.plain("DROP TABLE $sealed");
    }
  }

  @Test
  void should_take_a_false_ttl_off_a_row_that_is_only_a_key() {
    jobs.plain("CREATE TABLE $t (id int PRIMARY KEY, a int)", "INSERT INTO $t (id) VALUES (1)");
    jobs.protect("a { type = int }" + DUAL);
    migrate(false, true);
    // What a copy left that had read a lagging replica. At one timestamp, the expiring row wins.
    jobs.plain("INSERT INTO $sealed (id) VALUES (1) USING TIMESTAMP 0 AND TTL 1000");
    assertThat(jobs.rows(server, "SELECT id FROM $sealed", Jobs.now() + 2000)).isEmpty();

    assertThat(migrate(false, true).problems()).isZero();

    assertThat(jobs.rows(server, "SELECT id FROM $sealed", Jobs.now() + 2000)).hasSize(1);
  }

  @Test
  void should_report_each_kind_of_difference_and_no_secret() {
    jobs.plain("CREATE TABLE $t (id text PRIMARY KEY, a int, b int)");
    for (int i = 1; i <= 6; i++) {
      jobs.plain("INSERT INTO $t (id, a, b) VALUES ('secret" + i + "', 1, 1)");
    }
    jobs.protect("id { type = text, equality = true }, a { type = int }" + DUAL);
    assertThat(migrate(false, true)).isEqualTo(new MigrationReport(6, 0));
    jobs.plain(
        "UPDATE $t SET a = 2 WHERE id = 'secret1'",
        "DELETE b FROM $t WHERE id = 'secret2'",
        "UPDATE $t USING TTL 50000 SET a = 1 WHERE id = 'secret3'",
        "DELETE FROM $t WHERE id = 'secret4'",
        "INSERT INTO $t (id) VALUES ('secret7')");

    assertThat(jobs.call(job -> prepare(job, false).compare(Duration.ZERO, false)).problems())
        .isEqualTo(5);
    assertThat(jobs.problems)
        .allMatch(line -> line.startsWith("id = 0x"))
        .map(line -> line.substring(line.indexOf(": ") + 2).replace(jobs.keyspace + ".", ""))
        .containsExactlyInAnyOrder(
            "a differs",
            "b differs",
            "the TTL of a differs",
            "the row is only in sealed",
            "the row is only in t");
  }

  @Test
  void should_mend_a_plain_list_that_got_its_elements_twice() {
    jobs.plain(
        "CREATE TABLE $t (id int PRIMARY KEY, a int, l list<int>)",
        "INSERT INTO $t (id, l) VALUES (1, [1, 2]) USING TIMESTAMP 5");
    jobs.protect("a { type = int }" + DUAL);
    migrate(false, true);
    jobs.plain("INSERT INTO $sealed (id, l) VALUES (1, [1, 2]) USING TIMESTAMP 5");
    assertThat(jobs.rows(server, "SELECT l FROM $sealed").get(0))
        .containsExactly(List.of(1, 2, 1, 2));

    assertThat(
            jobs.call(job -> prepare(job, false).compare(Duration.ofMinutes(2), true)).problems())
        .isZero();
    assertThat(jobs.rows(server, "SELECT l FROM $sealed").get(0)).containsExactly(List.of(1, 2));
  }

  @Test
  void should_mirror_conditional_writes_of_every_shape() {
    jobs.plain(
        "CREATE TYPE $place (town text, zip int)",
        "CREATE TABLE $t (p int, c int, s int static, a int, l list<int>, m map<int, int>,"
            + " e set<int>, u place, PRIMARY KEY (p, c))");
    jobs.protect("s { type = int }, a { type = int }" + DUAL);
    jobs.call(job -> prepare(job, false));
    CqlSession application = jobs.application();
    String row = " WHERE p = 1 AND c = 1 IF EXISTS";
    for (String write :
        List.of(
            "INSERT INTO $t (p, c) VALUES (1, 1) IF NOT EXISTS",
            "DELETE FROM $t" + row,
            "INSERT INTO $t (p, c) VALUES (1, 1) IF NOT EXISTS USING TTL 50000",
            "UPDATE $t SET s = 1, a = 1, l = [1, 2], m = {1: 1, 2: 2}, e = {1, 2}, u = {town: 'T', zip: 1}"
                + row,
            "UPDATE $t SET l = [2, 3], m = m - {1}, e = {3}, u.zip = null" + row,
            "DELETE s FROM $t WHERE p = 1 IF s = 1",
            "DELETE a, l, m, e, u FROM $t" + row,
            "DELETE FROM $t" + row)) {
      jobs.run(application, write);
      jobs.call(job -> prepare(job, false).compare(Duration.ZERO, false));
      assertThat(jobs.problems).as(write).isEmpty();
    }

    jobs.run(
        application,
        "INSERT INTO $t (p, c, a) VALUES (1, 1, 1) IF NOT EXISTS",
        "UPDATE $t USING TTL 50000 SET a = 2" + row);
    assertThat(jobs.rows(server, "SELECT c, a FROM $sealed", Jobs.now() + 60_000))
        .as("the row outlives its cell")
        .containsExactly(Arrays.asList(1, null));
  }

  @Test
  void should_catch_up_when_a_conditional_write_is_retried_after_it_applied() {
    CqlSession application = dualWriting();
    String insert = "INSERT INTO $t (id, a) VALUES (1, 1.5) IF NOT EXISTS";
    jobs.plain(insert); // As if the first call had timed out.

    assertThat(jobs.rows(application, insert).get(0)).startsWith(false);

    assertTablesAgree();
  }

  @Test
  void should_refuse_a_conditional_write_that_only_the_old_table_could_hold() {
    CqlSession application = dualWriting();

    assertThatThrownBy(
            () -> jobs.run(application, "INSERT INTO $t (id, a) VALUES (1, 0.125) IF NOT EXISTS"))
        .isInstanceOf(RefusedStatementException.class);
    assertThat(jobs.rows(server, "SELECT id FROM $t")).isEmpty();

    jobs.plain("INSERT INTO $t (id, a) VALUES (2, 0.125) USING TIMESTAMP 5");
    assertThatThrownBy(() -> jobs.run(application, "UPDATE $t SET b = 1 WHERE id = 2 IF EXISTS"))
        .isInstanceOf(EncryptedResultException.class)
        .hasMessageContainingAll("may have applied", "t.a");
  }

  @Test
  void should_mirror_a_column_that_the_old_table_got_last() {
    CqlSession application = dualWriting();
    jobs.plain("ALTER TABLE $sealed ADD c int");
    application.refreshSchema();
    jobs.run(application, "INSERT INTO $t (id, a) VALUES (1, 1) IF NOT EXISTS");
    jobs.plain("ALTER TABLE $t ADD c int");
    application.refreshSchema();

    jobs.run(application, "UPDATE $t SET c = 3 WHERE id = 1 IF EXISTS");

    assertTablesAgree();
  }

  @Test
  void should_move_an_equality_column_to_a_new_key_version_offline() {
    String rest = "a { type = int }, photo { type = blob }, mail { type = text, equality = true";
    jobs.protect(rest + " }");
    jobs.run(
        jobs.application(),
        "CREATE TABLE $t (mail text PRIMARY KEY, a int, photo blob)",
        "INSERT INTO $t (mail, a, photo) VALUES ('ann', 1, 0xcafe)");
    jobs.rotate();
    jobs.protect(rest + ", key-version = 2 }" + DUAL);
    assertThatThrownBy(() -> migrate(false, true))
        .hasMessageContainingAll(
            "migrate-from {", "mail { type = text, equality = true, key-version = 1 }");
    jobs.protect(rest + ", key-version = 2 }, stored-as = sealed, migrate-from { " + rest + " } }");
    assertThatThrownBy(() -> migrate(false, true)).hasMessageContaining("would be lost");

    assertThat(migrate(true, true)).isEqualTo(new MigrationReport(1, 0));
    assertThatThrownBy(() -> jobs.requireUnused(1)).hasMessageContaining(".t.a");
    jobs.plain("DROP TABLE $t");
    jobs.protect(rest + ", key-version = 2 }, stored-as = sealed");
    assertThat(jobs.requireUnused(1)).isEqualTo(1);
    jobs.keyring = jobs.keyring.retire(1);
    assertThat(jobs.rows(jobs.application(), "SELECT a, photo FROM $t WHERE mail = 'ann'"))
        .containsExactly(List.of(1, ByteUtils.fromHexString("0xcafe")));
  }

  @Test
  void should_refuse_what_it_cannot_copy_faithfully() {
    jobs.plain("CREATE TABLE $t (id int PRIMARY KEY, a counter)");
    jobs.protect("a { type = bigint }");
    assertThatThrownBy(() -> migrate(false, true)).hasMessageContaining("stored-as = t_encrypted");
    jobs.protect("a { type = bigint }" + DUAL);
    assertThatThrownBy(() -> migrate(false, true)).hasMessageContaining("has counters");

    jobs.plain("DROP TABLE $t", "CREATE TABLE $t (id int PRIMARY KEY, a set<int>, b int)");
    assertThatThrownBy(() -> migrate(false, true)).hasMessageContaining("bigint in the policy");
    jobs.protect("a { type = \"set<int>\" }" + DUAL);
    jobs.plain("CREATE TABLE $sealed (id int PRIMARY KEY, a blob)");
    assertThatThrownBy(() -> migrate(false, true)).hasMessageContaining("column b");

    jobs.plain(
        "ALTER TABLE $sealed ADD b int",
        "INSERT INTO $t (id, a) VALUES (1, {1})",
        "UPDATE $t USING TTL 50000 SET a = a + {2} WHERE id = 1");
    migrate(false, true);
    assertThat(jobs.problems.get(0)).startsWith("id = 1: the parts of a expire at different times");
    assertThat(jobs.rows(server, "SELECT id FROM $sealed")).isEmpty();
  }

  private CqlSession dualWriting() {
    jobs.plain("CREATE TABLE $t (id int PRIMARY KEY, a decimal, b int)");
    jobs.protect("a { type = decimal, scale = 2 }" + DUAL);
    jobs.call(job -> prepare(job, false));
    return jobs.application();
  }

  private void assertTablesAgree() {
    assertThat(jobs.call(job -> prepare(job, false).compare(Duration.ZERO, false)).rows()).isOne();
    assertThat(jobs.problems).isEmpty();
  }

  private MigrationReport migrate(boolean offline, boolean inserted) {
    return jobs.call(
        job -> {
          Migration migration = prepare(job, offline);
          migration.copy(directory.resolve("checkpoint"), inserted);
          return migration.compare(Duration.ZERO, false);
        });
  }

  private Migration prepare(Maintenance job, boolean offline) {
    return job.prepareMigration(jobs.table, null, offline);
  }

  private TableMetadata table(String name) {
    return server
        .getMetadata()
        .getKeyspace(jobs.keyspace)
        .orElseThrow()
        .getTable(name)
        .orElseThrow();
  }
}
