package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.ServerFunctions;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.ReaderKeys;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code keys export-reader}, and what its holder can do. */
class ReaderKeyringIT {
  private static String keyspace;
  private static String table;
  private static Workspace admin;
  private static Workspace reader;
  @TempDir static Path directory;

  @BeforeAll
  static void export() throws IOException {
    keyspace = SharedNode.newKeyspace();
    table = keyspace + ".t";
    admin = Workspace.create(directory.resolve("admin"));
    admin.configure(
        """
        blindsum.tables."%s" {
          name { type = text, equality = true, unordered = true }, email { type = text, equality = true }
          salary { type = bigint }, bonus { type = bigint, scheme = paillier, modulus-bits = 2048 }
          diagnosis { type = text }, debt { type = bigint }, fee { type = decimal, scale = 1 }
        }"""
            .formatted(table));
    admin.query(
        "CREATE TABLE "
            + table
            + " (team int, name text, email text, salary bigint, bonus bigint, diagnosis text, debt bigint, fee decimal, desk int, PRIMARY KEY (team, name))");
    ServerFunctions.install(SharedNode.session(), CqlIdentifier.fromCql(keyspace));
    String insert =
        "INSERT INTO " + table + " (team, name, email, salary, bonus, diagnosis, desk) VALUES ";
    admin.query(insert + "(1, 'ada', 'a@x', 100, 1, 'flu', 7)");
    admin.query("UPDATE " + table + " SET fee = 1.5 WHERE team = 1 AND name = 'ada'");
    admin.configure("blindsum.tables.\"" + table + "\".fee.scale = 2");
    admin.rotateAndActivate();
    admin.query(
        insert
            + "(1, 'bob', 'b@x', 200, 2, 'gout', 8);"
            + insert
            + "(2, 'cy', 'c@x', 400, 4, 'gout', 9)");
    reader = holder("reader", "--table", table, "--columns", "salary,bonus,email,fee");
  }

  /** A directory with the administrator's policy, and a reader keyring in place of the full one. */
  private static Workspace holder(String name, String... options) throws IOException {
    Workspace holder = Workspace.create(directory.resolve(name));
    Path passphrase = holder.write("passphrase", "a reader's own");
    holder.write("blindsum.conf", Files.readString(admin.config()));
    holder.configure("blindsum.passphrase-file = passphrase");
    exportTo(holder, passphrase, options);
    return holder;
  }

  private static void exportTo(Workspace holder, Path passphrase, String... options)
      throws IOException {
    Path draft = holder.keyring().resolveSibling("next.keys");
    exportReader(admin, draft, passphrase, options).succeeded();
    Files.move(draft, holder.keyring(), StandardCopyOption.ATOMIC_MOVE);
  }

  private static Outcome exportReader(
      Workspace from, Path file, Path passphrase, String... options) {
    return from.runWithoutContact(
        Stream.concat(
                Stream.of(
                    "keys",
                    "export-reader",
                    file.toString(),
                    "--new-passphrase-file=" + passphrase),
                Stream.of(options))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT team, email, salary, bonus, desk FROM %s",
        "SELECT JSON salary, email FROM %s WHERE team = 1",
        "SELECT salary FROM %s WHERE email = 'b@x' ALLOW FILTERING",
        "SELECT desk, salary * 2 FROM %s WHERE salary > 150 AND bonus < 4 ALLOW FILTERING",
        "SELECT team, sum(salary), avg(bonus), max(salary), count(*) FROM %s GROUP BY team",
        "SELECT sum(salary), sum(bonus) FROM %s",
        "SELECT sum(fee) FROM %s",
        "SELECT sum(salary) FROM %s WHERE bonus > 1 ALLOW FILTERING"
      })
  void should_give_the_full_keyring_s_answers_on_its_columns(String cql) {
    List<String> expected = admin.query(cql.formatted(table));

    assertThat(expected).hasSizeGreaterThan(1);
    assertThat(reader.query(cql.formatted(table))).isEqualTo(expected);
    assertThat(reader.query(cql.formatted(table), "--aggregation=auto")).isEqualTo(expected);
  }

  @Test
  void should_decrypt_a_server_s_symmetria_sums_and_refuse_those_under_a_shared_key() {
    assertThat(reader.query("SELECT sum(salary) FROM " + table, "--aggregation=server"))
        .endsWith("700");
    assertThat(
            reader.run("query", "SELECT sum(fee) FROM " + table, "--aggregation=server").failure())
        .contains(table + ".fee", "no key for sums");

    for (String command : List.of("query", "explain")) {
      assertThat(
              reader
                  .run(command, "SELECT sum(bonus) FROM " + table, "--aggregation=server")
                  .failure())
          .contains(table + ".bonus", "full keyring", "auto or client");
    }
  }

  /** No row has a debt, so only a refusal tells that column from one of nulls. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT * FROM %s                                                       | diagnosis
      SELECT JSON * FROM %s                                                  | diagnosis
      SELECT salary, debt FROM %s                                            | debt
      SELECT sum(debt) FROM %s                                               | debt
      SELECT count(diagnosis) FROM %s                                        | diagnosis
      SELECT salary + debt FROM %s                                           | debt
      SELECT salary FROM %s WHERE debt > 0 ALLOW FILTERING                   | debt
      SELECT salary FROM %s WHERE team = 1 AND name = 'ada'                  | name
      SELECT sum(salary) FROM %s GROUP BY team, name                         | name
      DELETE FROM %s WHERE team = 1 AND name = 'ada'                         | name
      INSERT INTO %s (team, name, salary) VALUES (3, 'eve', 1)               | salary
      """)
  void should_refuse_other_columns_and_writes_by_name(String cql, String column) {
    assertThat(reader.run("query", cql.formatted(table)).failure())
        .contains(table + "." + column, "reader keyring");
  }

  @Test
  void should_check_its_tables_and_run_no_job() {
    reader.run("check").succeeded();
    assertThat(reader.runWithoutContact("keys", "list").succeeded().out())
        .startsWith("Reader keyring");
    String rows = reader.write("rows.csv", "id,pay\n1,2\n").toString();

    for (Outcome refused :
        List.of(
            reader.run("check", "--record"),
            reader.run("verify", "--table", table),
            reader.run("reencrypt", "--table", table),
            reader.run("load", rows, "--table", keyspace + ".loaded", "--key=id"),
            reader.runWithoutContact("keys", "rotate"),
            exportReader(
                reader,
                directory.resolve("second.keys"),
                reader.write("other", "other"),
                "--table",
                table))) {
      assertThat(refused.failure()).contains("reader keyring", "full keyring");
    }
  }

  @Test
  void should_not_take_a_retired_version_for_one_that_it_writes(@TempDir Path own) {
    Workspace owner = Workspace.create(own);
    owner.configure("blindsum.tables.\"" + keyspace + ".u\".c.type = text");
    owner.query("CREATE TABLE " + keyspace + ".u (id int PRIMARY KEY, c text)");
    owner.runWithoutContact("keys", "rotate").succeeded();
    exportReader(
            owner,
            own.resolve("reader.keys"),
            owner.write("next", "another"),
            "--table",
            keyspace + ".u")
        .succeeded();
    owner.runWithoutContact("keys", "activate").succeeded();
    owner.query("INSERT INTO " + keyspace + ".u (id, c) VALUES (1, 'a')");
    assertThat(owner.run("keys", "retire", "1", "--settle=0").succeeded().err())
        .contains("reader keyrings anew");

    owner.configure("blindsum { keyring = reader.keys, passphrase-file = next }");

    assertThat(owner.query("SELECT c FROM " + keyspace + ".u")).endsWith("a");
    owner.run("check").succeeded();
  }

  @Test
  void should_gain_and_lose_columns_while_it_runs() throws IOException {
    Workspace holder = holder("running", "--table", table, "--columns", "debt");
    try (CqlSession session = EncryptedSession.wrap(SharedNode.newSession(), holder.config())) {
      PreparedStatement debts = session.prepare("SELECT debt FROM " + table);
      assertThat(session.execute(debts.bind())).hasSize(3);

      exportTo(
          holder,
          holder.config().resolveSibling("passphrase"),
          "--table",
          table,
          "--columns",
          "diagnosis");

      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(RefusedStatementException.class)
          .until(
              () ->
                  session
                      .execute("SELECT diagnosis FROM " + table + " WHERE team = 2")
                      .one()
                      .getString(0)
                      .equals("gout"));
      assertThatThrownBy(() -> session.execute(debts.bind()))
          .isInstanceOf(RefusedStatementException.class)
          .hasMessageContaining(table + ".debt");
    }
  }

  @Test
  void should_export_just_what_was_named_or_nothing(@TempDir Path own) {
    Workspace owner = Workspace.create(own);
    owner.configure(
        """
        blindsum.tables {
          "a.t" { x.type = int, y.type = int }
          "a.u" { x.type = int, y.type = int }
          "b.t" { context-table = "a.t", y.type = int }
        }""");
    Path file = own.resolve("reader.keys");
    Path passphrase = owner.write("next", "another");

    assertThat(exportReader(owner, file, passphrase, "--table=a.t", "--columns=z").failure())
        .contains("no column z", "x, y");
    assertThat(exportReader(owner, file, passphrase, "--table=a.v").failure())
        .contains("no encrypted table a.v");
    assertThat(exportReader(owner, file, passphrase, "--table=a.t").failure())
        .contains("also open b.t.y");
    assertThat(exportReader(owner, file, own.resolve("passphrase"), "--table=a.u").failure())
        .contains("another passphrase");
    assertThat(exportReader(owner, file, passphrase).status()).isEqualTo(2);
    assertThat(exportReader(owner, file, passphrase, "--table=a.u", "--columns=").status())
        .isEqualTo(2);
    assertThat(exportReader(owner, file, passphrase, "--table=a.u", "--columns=,").failure())
        .contains("names no column");
    assertThat(file).doesNotExist();

    assertThat(
            exportReader(
                    owner,
                    file,
                    passphrase,
                    "--table=a.t",
                    "--columns=x",
                    "--table=a.u",
                    "--columns=Y")
                .succeeded()
                .lines())
        .filteredOn(line -> line.startsWith("  "))
        .containsExactly("  a.t.x", "  a.u.y");
    assertThat(exportReader(owner, file, passphrase, "--table=a.u").failure())
        .contains("never overwritten");
  }

  @Test
  void should_cover_both_tables_of_a_dual_write(@TempDir Path own) {
    Workspace owner = Workspace.create(own);
    owner.rotateAndActivate();
    owner.configure(
        """
        blindsum.tables."a.t" {
          stored-as = t2, migration = dual-write
          migrate-from { x { type = int, equality = true }, y.type = int }
          x { type = int, equality = true, key-version = 2 }, y.type = int
        }""");
    Path file = own.resolve("reader.keys");

    exportReader(owner, file, owner.write("next", "another"), "--table=a.t", "--columns=x")
        .succeeded();

    Keyring keyring = KeyringFile.open(file, Passphrase.wrapper("another".toCharArray()));
    for (int version = 1; version <= 2; version++) {
      assertThat(
              ReaderKeys.opens(
                  keyring, ColumnSpec.builder("a.t.x", "int").equality(version).build()))
          .isTrue();
    }
    assertThat(ReaderKeys.opens(keyring, ColumnSpec.builder("a.t.y", "int").build())).isFalse();
  }
}
