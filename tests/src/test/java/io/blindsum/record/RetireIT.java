package io.blindsum.record;

import static io.blindsum.record.Clients.refusal;
import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.EncryptedSession;
import io.blindsum.PolicyCheck;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code keys retire} beside clients that still have the old keyring. */
class RetireIT extends WorkspaceTestBase {
  private static final String INSERT = "INSERT INTO t (id, c) VALUES (?, ?)";

  private void createTable() {
    configure("tables.\"KS.t\".c { type = text }");
    run(application(), "CREATE TABLE t (id int PRIMARY KEY, c text)");
  }

  private EncryptedSession withFixedKeyring() {
    Policy policy = Policy.load(workspace.config());
    return clients.client(policy, policy.openKeyring());
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_move_a_running_writer_to_the_active_version_or_refuse_it(boolean recorded) {
    createTable();
    clients.keepRecord(recorded);
    CqlSession reloading = application();
    CqlSession fixed = withFixedKeyring();
    Policy policy = Policy.load(workspace.config());
    Keyring old = policy.openKeyring();
    CqlSession writer;
    try (CellEngine engine = CellEngine.create(old)) {
      writer =
          clients.client(
              policy,
              engine.writerKeyring(
                  List.of(ColumnSpec.builder(clients.table + ".c", "text").build())));
    }
    PreparedStatement insert = reloading.prepare(INSERT);
    reloading.execute(insert.bind(1, "a"));
    fixed.execute(INSERT, 2, "b");
    writer.execute(INSERT, 3, "c");
    workspace.rotateAndActivate();
    workspace.run("reencrypt", "--table", clients.table).succeeded();

    workspace.run("keys", "retire", "1", "--settle=1").succeeded();

    reloading.execute(insert.bind(4, "d"));
    assertThat(refusal(() -> fixed.execute(INSERT, 5, "e")))
        .contains(clients.table + ".c", "version 1 retired", "current keyring");
    assertThat(refusal(() -> writer.execute(INSERT, 6, "f"))).contains("export-writer");
    run(fixed, "DELETE FROM t WHERE id = 1");
    assertThat(workspace.run("verify", "--table", clients.table).succeeded().lines())
        .contains("c: 3 cells of key version 2");

    assertThat(PolicyCheck.of(clients.plain, policy, old).record().mismatches()).isNotEmpty();
    CqlSession creator =
        clients.client(clients.policy("tables.\"KS.later\".c { type = text }"), old);
    run(creator, "CREATE TABLE later (id int PRIMARY KEY, c text)");
    refusal(() -> creator.execute("INSERT INTO later (id, c) VALUES (1, 'a')"));
    refusal(() -> fixed.execute(INSERT, 5, "e"));
  }

  @Test
  void should_mark_a_table_that_an_old_client_creates_in_a_new_keyspace() {
    createTable();
    Keyring old = Policy.load(workspace.config()).openKeyring();
    workspace.rotateAndActivate();
    workspace.run("keys", "retire", "1", "--settle=0").succeeded();
    String later = SharedNode.newKeyspace();

    try (CqlSession session =
        EncryptedSession.wrap(
            SharedNode.newSession(), clients.policy("tables.\"*.t\".c { type = text }"), old)) {
      run(session, "CREATE TABLE " + later + ".t (id int PRIMARY KEY, c text)");

      assertThat(
              refusal(() -> session.execute("INSERT INTO " + later + ".t (id, c) VALUES (1, 'a')")))
          .contains("version 1 retired");
    }
  }

  @Test
  void should_keep_a_version_that_only_a_record_or_a_listed_copy_needs() {
    createTable();
    Keyring old = Policy.load(workspace.config()).openKeyring();
    run(
        clients.client(
            clients.policy("tables.\"KS.other\".id { type = text, equality = true }"), old),
        "CREATE TABLE other (id text PRIMARY KEY)");
    application().execute(INSERT, 1, "a");
    run(clients.plain, "CREATE TABLE backup (id int PRIMARY KEY, c blob)");
    clients.copyRows("t", "backup");
    configure("tables.\"KS.t\".c { type = text }, tables.\"KS.backup\".plain-columns = [id, c]");
    workspace.rotateAndActivate();
    workspace.run("reencrypt", "--table", clients.table).succeeded();

    assertThat(workspace.run("keys", "retire", "1").failure()).contains(".backup.c (1 cells)");
    run(clients.plain, "DROP TABLE backup");
    assertThat(workspace.run("keys", "retire", "1", "--settle=0").succeeded().err())
        .contains(".other.id");
    assertThat(
            Policy.load(workspace.config()).openKeyring().version(1).orElseThrow().isEqualityOnly())
        .isTrue();
    CqlSession stale =
        clients.client(
            clients.policy(
                "tables.\"KS.other\".id { type = text, equality = true }, tables.\"KS.t\".c.type = text"),
            old);
    run(stale, "INSERT INTO other (id) VALUES ('a')");
    assertThat(refusal(() -> stale.execute(INSERT, 2, "b"))).contains("version 1 retired");

    run(clients.plain, "DROP TABLE other");
    workspace.run("keys", "retire", "1", "--settle=0").succeeded();
    assertThat(Policy.load(workspace.config()).openKeyring().version(1)).isEmpty();
  }

  @Test
  void should_not_migrate_cells_that_would_change_their_meaning() {
    configure("tables.\"KS.t\".c { type = person }, tables.\"KS.b\".c { type = blob }");
    run(
        application(),
        "CREATE TYPE person (first text, last text)",
        "CREATE TABLE t (id int PRIMARY KEY, c person)",
        "INSERT INTO t (id, c) VALUES (1, {first: 'Ada', last: 'King'})");
    run(
        clients.client(clients.policy("tables.\"KS.b\".c { type = blob }"), clients.keyring),
        "CREATE TABLE b (id int PRIMARY KEY, c blob)",
        "INSERT INTO b (id, c) VALUES (1, 0x01)");
    run(
        clients.plain,
        "DROP TYPE person",
        "CREATE TYPE person (last text, first text)",
        "ALTER TABLE b WITH comment = ''");
    configure(
        "tables.\"KS.t\" { stored-as = t2, c { type = person }, migrate-from.c.type = person }, tables.\"KS.b\" { stored-as = b2, c { type = blob } }");

    assertThat(workspace.run("migrate", "--offline", "--table", clients.table).failure())
        .contains("(last text, first text)");
    assertThat(workspace.run("migrate", "--offline", "--table", clients.keyspace + ".b").failure())
        .contains(clients.keyring.id());
  }

  @Test
  void should_block_nobody_if_the_first_scan_finds_a_cell() {
    createTable();
    CqlSession fixed = withFixedKeyring();
    fixed.execute(INSERT, 1, "a");
    workspace.rotateAndActivate();
    String record = clients.comment();

    assertThat(workspace.run("keys", "retire", "1").failure()).contains(".t.c (1 cells)");

    assertThat(clients.comment()).isEqualTo(record);
    fixed.execute(INSERT, 2, "b");
  }

  @Test
  void should_take_its_marks_back_if_a_write_slips_in_before_the_second_scan() {
    createTable();
    CqlSession fixed = withFixedKeyring();
    Policy policy = Policy.load(workspace.config());
    CqlSession slow =
        EncryptedSession.wrap(
            clients.connect(
                clients
                    .settings()
                    .withDuration(
                        DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMinutes(5))),
            policy,
            policy.openKeyring());
    workspace.rotateAndActivate();

    CompletableFuture<Outcome> retire =
        CompletableFuture.supplyAsync(() -> workspace.run("keys", "retire", "1", "--settle=8"));
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> clients.comment().contains("\"retired\":[1]"));
    slow.execute(INSERT, 1, "late");

    assertThat(retire.join().failure()).contains("still in use");
    assertThat(clients.comment()).contains("\"retired\":[]");
    fixed.execute(INSERT, 2, "b");
    assertThat(rows(application(), "SELECT c FROM t WHERE id = 1"))
        .containsExactly(List.of("late"));
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_find_cells_that_a_stale_policy_leaves_out(boolean recorded) {
    configure(
        "tables.\"KS.t\" { c { type = text }, d { type = text } }, tables.\"KS.other\".c { type = text }");
    run(
        application(),
        "CREATE TABLE t (id int PRIMARY KEY, c text, d text)",
        "CREATE TABLE other (id int PRIMARY KEY, c text)",
        "INSERT INTO t (id, d) VALUES (1, 'a')",
        "INSERT INTO other (id, c) VALUES (1, 'a')");
    if (!recorded) {
      run(clients.plain, "ALTER TABLE t WITH comment = ''", "ALTER TABLE other WITH comment = ''");
    }
    workspace.rotateAndActivate();
    configure("tables = null, tables.\"KS.t\".c { type = text }");

    assertThat(workspace.run("keys", "retire", "1").failure())
        .contains(".t.d (1 cells)", ".other.c (1 cells)");
  }
}
