package io.blindsum.maintenance;

import static io.blindsum.maintenance.Wire.WORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.RefusedStatementException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An encrypted old table: what the jobs do with it, and what a server can say about it. */
class OldTableIT {
  private static final String BEFORE = "id { type = text, equality = true }, note.type = text";
  private static final String AFTER = BEFORE + ", email.type = text, stored-as = t2";
  private static final String DUAL = ", migration = dual-write, migrate-from { " + BEFORE + " }";
  private static final String CREATE =
      "CREATE TABLE $t (id text PRIMARY KEY, note text, email text)";
  private static final String INSERT =
      "INSERT INTO $t (id, note, email) VALUES ('%s', '%1$s', 'e')".formatted(WORD);

  private final Jobs jobs = new Jobs();
  @TempDir Path directory;

  @AfterEach
  void closeSessions() {
    jobs.close();
  }

  @Test
  void should_send_no_plaintext_whatever_the_server_says_of_the_old_table() throws IOException {
    createOldTable();
    jobs.protect(AFTER + DUAL);
    try (Wire wire = new Wire()) {
      jobs.jobSession = wire.connect();
      jobs.migrate(directory, Duration.ZERO);
      CqlSession dual = jobs.application(wire.connect());
      PreparedStatement update =
          dual.prepare("UPDATE " + jobs.table + " SET note = ? WHERE id = ?");

      jobs.plain("ALTER TABLE $t WITH comment = ''", "TRUNCATE $t");
      dual.refreshSchema();
      jobs.run(dual, INSERT);
      assertThat(jobs.rows(SharedNode.session(), "SELECT note FROM $t")).hasSize(1);

      jobs.plain("DROP TABLE $t", CREATE);
      dual.refreshSchema();
      for (Runnable use :
          List.<Runnable>of(
              () -> dual.execute(update.bind(WORD, WORD)),
              () -> jobs.run(dual, INSERT + " IF NOT EXISTS"),
              () -> jobs.run(dual, "SELECT * FROM $t WHERE id = '" + WORD + "'"))) {
        assertThatThrownBy(use::run)
            .isInstanceOf(RefusedStatementException.class)
            .hasMessageContaining("t.id in the old table, but the server stores it as text");
      }
      // A comparison would look up the new table's keys in the old one.
      jobs.protect(AFTER + ", migrate-from { " + BEFORE + " }");
      assertThatThrownBy(
              () ->
                  jobs.call(
                      job ->
                          job.prepareMigration(jobs.table, null, true)
                              .compare(Duration.ZERO, false)))
          .hasMessageContaining("the server stores it as text");

      assertThat(wire.saw(".t2")).isTrue();
      assertThat(wire.leaks()).isEmpty();
    }
  }

  @Test
  void should_check_verify_reencrypt_retire_and_load_both_tables() {
    Workspace workspace = Workspace.create(directory);
    String entry = "blindsum.tables.\"" + jobs.table + "\" { %s }";
    workspace.configure(entry.formatted(BEFORE));
    workspace.query((CREATE + ";" + INSERT).replace("$t", jobs.table));
    workspace.rotateAndActivate();
    workspace.configure(entry.formatted(AFTER + ", id.key-version = 2" + DUAL));
    workspace.run("migrate", "--table", jobs.table, "--create-only").succeeded();
    Path file = workspace.write("rows.csv", "id,note,email\nb,second,f\n");
    workspace.run("load", file.toString(), "--table", jobs.table).succeeded();
    workspace.run("check").succeeded();

    assertThat(workspace.run("verify", "--table", jobs.table).succeeded().lines())
        .contains(
            "id in the old table: 2 cells of key version 1",
            "note in the old table: 1 cells of key version 1",
            "email: 1 cells of key version 2");
    assertThat(workspace.run("keys", "retire", "1", "--settle=0").failure())
        .contains(jobs.table + ".note");
    assertThat(workspace.run("reencrypt", "--table", jobs.table).succeeded().out())
        .contains("1 of 4 cells");
    assertThat(workspace.run("keys", "retire", "1", "--settle=0").succeeded().err())
        .contains("is kept for", "t.id in the old table");
    assertThat(workspace.run("migrate", "--table", jobs.table).succeeded().out())
        .contains("agree in all 2 rows");

    workspace.configure(
        entry.formatted("migrate-from.note.equality = true, migrate-from.id.key-version = 9"));
    Outcome check = workspace.run("check");
    assertThat(check.failure()).isNotEmpty();
    assertThat(check.out())
        .contains("t.note in the old table: the table's record has no equality")
        .contains("t.id in the old table: the policy has key-version 9");
  }

  @Test
  void should_not_take_a_table_that_was_left_behind_for_the_old_one() {
    jobs.plain(CREATE);
    jobs.protect(BEFORE + ", stored-as = t1, migration = dual-write");
    jobs.createNewTable();

    jobs.protect(AFTER + ", migration = dual-write");
    assertThatThrownBy(jobs::createNewTable)
        .hasMessageContaining("migrate-from { stored-as = t1 }");
    jobs.protect(AFTER);
    assertThatThrownBy(() -> offline("t1"))
        .hasMessageContaining(
            "migrate-from { stored-as = t1, id { type = text, equality = true }, note { type = text } }");
    jobs.protect(AFTER + ", migrate-from { stored-as = t1, " + BEFORE + " }");
    assertThatThrownBy(() -> offline("t")).hasMessageContaining("the old table is t1");
    assertThat(offline("t1").problems()).isZero();
  }

  @Test
  void should_copy_cells_of_both_kinds_only_if_the_old_column_has_equality() {
    createOldTable();
    jobs.protect(AFTER + ", note.equality = true" + DUAL);
    jobs.migrate(directory, Duration.ZERO);
    jobs.run(jobs.application(), INSERT.replace(WORD, "other"));
    List<Object> row = jobs.rows(SharedNode.session(), "SELECT id, note FROM $t2").get(0);
    SharedNode.session()
        .execute(
            "UPDATE " + jobs.table + " SET note = ? WHERE id = ?",
            (ByteBuffer) row.get(1),
            row.get(0));
    jobs.plain("ALTER TABLE $t WITH comment = ''", "DROP TABLE $t2");

    jobs.protect(AFTER + ", migrate-from { " + BEFORE + " }");
    assertThatThrownBy(() -> offline("t")).hasMessageContaining("has cells with equality");
    jobs.protect(AFTER + ", migrate-from { " + BEFORE + ", note.equality = true }");
    assertThat(offline("t")).isEqualTo(new MigrationReport(2, 0));
    assertThat(jobs.rows(jobs.application(), "SELECT note FROM $t"))
        .containsExactlyInAnyOrder(List.of(WORD), List.of("other"));
  }

  @Test
  void should_read_the_new_table_and_write_both_under_read_new() {
    createOldTable();
    jobs.protect(AFTER + DUAL);
    jobs.migrate(directory, Duration.ZERO);
    CqlSession readsOld = jobs.application();
    jobs.protect(AFTER + DUAL + ", migration = read-new");
    CqlSession readsNew = jobs.application();
    jobs.protect(AFTER);

    jobs.run(jobs.application(), INSERT.replace(WORD, "only new"));
    jobs.run(readsNew, INSERT.replace(WORD, "both"));

    assertThat(jobs.rows(readsNew, "SELECT note FROM $t"))
        .containsExactlyInAnyOrder(List.of(WORD), List.of("only new"), List.of("both"));
    assertThat(jobs.rows(readsNew, "SELECT count(note) FROM $t")).containsExactly(List.of(3L));
    assertThat(jobs.rows(readsOld, "SELECT note FROM $t"))
        .containsExactlyInAnyOrder(List.of(WORD), List.of("both"));
  }

  @Test
  void should_refuse_a_migrate_from_that_names_the_table_before_the_last() {
    jobs.protect(BEFORE + ", stored-as = t1");
    jobs.run(jobs.application(), CREATE, INSERT);
    String stale = ", migration = dual-write, migrate-from { stored-as = t1, " + BEFORE + " }";
    jobs.protect(AFTER + stale);
    jobs.migrate(directory, Duration.ZERO);

    jobs.protect(AFTER + stale + ", stored-as = t3");

    assertThatThrownBy(jobs::createNewTable)
        .hasMessageContaining("migrate-from { stored-as = t2 }");
  }

  @Test
  void should_refuse_a_writer_keyring_s_conditional_write_before_it_is_sent() {
    jobs.protect("note.type = text");
    jobs.run(jobs.application(), "CREATE TABLE $t (id int PRIMARY KEY, note text)");
    jobs.protect(
        "note.type = text, stored-as = t2, migration = dual-write, migrate-from.note.type = text");
    jobs.createNewTable();
    try (CellEngine engine = CellEngine.create(jobs.keyring)) {
      jobs.keyring =
          engine.writerKeyring(List.of(ColumnSpec.builder(jobs.table + ".note", "text").build()));
    }
    CqlSession writer = jobs.application();

    jobs.run(writer, "INSERT INTO $t (id, note) VALUES (1, 'a')");
    assertThatThrownBy(
            () -> jobs.run(writer, "INSERT INTO $t (id, note) VALUES (2, 'a') IF NOT EXISTS"))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContaining("writer keyring");

    for (String table : List.of("$t", "$t2")) {
      assertThat(jobs.rows(SharedNode.session(), "SELECT id FROM " + table))
          .containsExactly(List.of(1));
    }
  }

  private void createOldTable() {
    jobs.protect(BEFORE);
    jobs.run(jobs.application(), CREATE, INSERT);
  }

  private MigrationReport offline(String from) {
    return jobs.call(
        job ->
            job.prepareMigration(jobs.table, CqlIdentifier.fromCql(from), true)
                .copy(directory.resolve("checkpoint"), true));
  }
}
