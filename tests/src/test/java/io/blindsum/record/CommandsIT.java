package io.blindsum.record;

import static io.blindsum.record.Clients.refusal;
import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.PolicyCheck;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Outcome;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check}, and the other commands that write or heed a record. */
class CommandsIT extends WorkspaceTestBase {

  @Test
  void should_report_every_mismatch_at_once() {
    configure("tables.\"KS.t\" { a { type = int }, b { type = text }, c { type = text } }");
    configure("tables.\"KS.bare\".a { type = int }");
    run(
        application(),
        "CREATE TABLE t (id int PRIMARY KEY, a int, b text, c text, open int)",
        "CREATE TABLE bare (id int PRIMARY KEY, a int)",
        "INSERT INTO bare (id, a) VALUES (1, 1)");
    run(clients.plain, "ALTER TABLE bare WITH comment = ''");
    Outcome clean = workspace.run("check").succeeded();
    assertThat(clean.lines()).containsExactly("No mismatch. Tables checked: 2.");
    assertThat(clean.err()).contains(".bare has no record", "--record");

    configure(
        """
        tables = null
        tables."KS.t" {
          a { type = date }
          b { type = text, equality = true, key-version = 9 }
          open { type = int }
          typo { type = int }
        }
        tables."KS.absent".a { type = int }
        plain-tables = ["KS.*"]
        keyring-id = "00000000"
        """);
    Outcome outcome = workspace.run("check");

    assertThat(outcome.failure()).endsWith("Mismatches: 9.");
    assertThat(outcome.out())
        .contains("keyring-id is 00000000", "key-version 9", ".absent does not exist")
        .contains(
            ".t.a: the table's record has the type int", ".t.b: the table's record has no equality")
        .contains(
            ".t.c: the table's record has it encrypted", ".t.open, but the server stores it as int")
        .contains(
            ".t.typo, but the table has no such column",
            ".bare.a: the table holds encrypted cells");
    assertThat(workspace.run("check", "--table", clients.keyspace + ".bare").lines()).hasSize(2);
    assertThat(workspace.run("check", "--table", "t").status()).isEqualTo(2);
    assertThat(workspace.run("check", "--table", "not.listed").out()).contains("does not list");
  }

  @Test
  void should_mend_a_wrong_record_only_when_the_cells_agree() {
    configure("tables.\"KS.t\".c { type = bigint }");
    CqlSession session = application();
    run(
        session,
        "CREATE TABLE t (id int PRIMARY KEY, c bigint) WITH comment = 'mine'",
        "INSERT INTO t (id, c) VALUES (1, 5)");
    String right = clients.comment();
    String id = Policy.load(workspace.config()).keyringId().orElseThrow();

    for (String wrong :
        List.of(
            right.replace("bigint", "timestamp"),
            right.replace(id, "00000000"),
            right.replace("\"retired\":[]", "\"retired\":[1]"),
            right.replace("record 1", "record 7"),
            right.substring(0, right.length() - 1))) {
      clients.setComment(wrong);
      session.refreshSchema();
      refusal(() -> session.execute("INSERT INTO t (id, c) VALUES (2, 5)"));
      workspace.run("check").failure();

      assertThat(workspace.run("check", "--record").succeeded().err())
          .contains("the record of " + clients.table);
      assertThat(clients.comment()).isEqualTo(right);
      run(session, "INSERT INTO t (id, c) VALUES (2, 5)");
    }

    configure("tables.\"KS.t\".c.type = timestamp");
    workspace.run("check", "--record").failure();
    configure("tables = null, tables {}, plain-tables = [\"KS.t\"]");
    workspace.run("check", "--record").failure();
    Policy plain = clients.policy("plain-tables = [\"KS.t\"]");
    assertThat(PolicyCheck.of(clients.plain, plain, Keyring.generate()).record().mismatches())
        .isNotEmpty();
    assertThat(clients.comment()).isEqualTo(right);

    run(clients.plain, "DELETE FROM t WHERE id IN (1, 2)");
    workspace.run("check", "--record").succeeded();
    assertThat(clients.comment()).isEqualTo("mine");
  }

  @Test
  void should_record_a_table_that_a_load_creates_or_finds() {
    String file = workspace.write("pay.csv", "id,pay\n1,40\n2,2\n").toString();

    workspace.run("load", file, "--table", clients.table, "--key=id").succeeded();
    String record = clients.comment();
    assertThat(record).contains("\"context\":\"" + clients.table + ".pay\"");
    assertThat(workspace.run("check").succeeded().err()).isEmpty();

    clients.keepRecord(false);
    workspace.run("load", file, "--table", clients.table).succeeded();
    assertThat(clients.comment()).isEqualTo(record);
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_not_load_or_reencrypt_under_a_stale_policy(boolean recorded) {
    configure("tables.\"KS.t\".c { type = blob, equality = true }");
    run(
        application(),
        "CREATE TABLE t (id int PRIMARY KEY, c blob)",
        "INSERT INTO t (id, c) VALUES (1, 0x01)");
    clients.keepRecord(recorded);
    List<List<Object>> before = rows(clients.plain, "SELECT * FROM t");
    String file = workspace.write("more.csv", "id,c\n2,0xcafe\n").toString();
    workspace.rotateAndActivate();

    configure("tables.\"KS.t\".c.equality = false");
    assertThat(workspace.run("reencrypt", "--table", clients.table).failure()).contains("equality");
    assertThat(workspace.run("load", file, "--table", clients.table).failure())
        .contains("equality");
    configure("tables = null, tables {}, plain-tables = [\"KS.t\"]");
    assertThat(workspace.run("load", file, "--table", clients.table).failure())
        .contains("has it plain");

    assertThat(rows(clients.plain, "SELECT * FROM t")).isEqualTo(before);
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_migrate_an_encrypted_table_only_if_the_policy_has_all_its_columns(boolean recorded) {
    configure("tables.\"KS.t\".c { type = blob }");
    run(
        application(),
        "CREATE TABLE t (id int PRIMARY KEY, c blob, n int)",
        "INSERT INTO t (id, c, n) VALUES (1, 0x01, 7)");
    clients.keepRecord(recorded);
    String[] migrate = {"migrate", "--table", clients.table, "--offline"};

    configure("tables.\"KS.t\" { stored-as = cells, migration = dual-write, n { type = int } }");
    assertThat(workspace.run("migrate", "--table", clients.table).failure())
        .contains(".t.c", "in the clear");
    configure("tables = null, tables.\"KS.t\" { stored-as = cells, n { type = int } }");
    assertThat(workspace.run(migrate).failure()).contains(".t.c", "has it plain");
    configure("tables.\"KS.t\".c { type = blob }");
    assertThat(workspace.run(migrate).failure()).contains("`migrate-from { c { type = blob } }`");
    configure("tables.\"KS.t\".migrate-from { c { type = blob } }");
    workspace.run(migrate).succeeded();

    assertThat(workspace.run("check").succeeded().err()).isEmpty();
    assertThat(rows(application(), "SELECT c, n FROM t"))
        .containsExactly(List.of(ByteBuffer.wrap(new byte[] {1}), 7));
  }
}
