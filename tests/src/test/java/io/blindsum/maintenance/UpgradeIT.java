package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way from a keyring of the first release to format 2, by the documented commands. */
class UpgradeIT {
  private static final Path VECTORS = Path.of("vectors");

  private final String keyspace = SharedNode.newKeyspace();
  private final String accounts = keyspace + ".accounts";
  private final String people = keyspace + ".people";
  private Workspace workspace;

  @BeforeEach
  void takeTheFrozenKeyring(@TempDir Path directory) throws IOException {
    workspace = Workspace.create(directory);
    Files.copy(
        VECTORS.resolve("full.keyring"), workspace.keyring(), StandardCopyOption.REPLACE_EXISTING);
    workspace.write("passphrase", Files.readString(VECTORS.resolve("passphrase")));
    workspace.write(
        "blindsum.conf", Files.readString(workspace.config()).replaceAll(".*keyring-id.*", ""));
    workspace.configure(
        """
        blindsum.tables."%s" { %s }
        blindsum.tables."%s" {
          mail { type = text, equality = true }
          a.type = int, b { type = int, scheme = paillier }, c { type = int, scheme = bgv }, d { type = int, scheme = ckks }
        }
        """
            .formatted(accounts, Traffic.ENCRYPTED, people));
    workspace.run("install", "--keyspace", keyspace).succeeded();
    workspace.query("CREATE TABLE " + accounts + " " + Traffic.COLUMNS);
    workspace.query(
        "CREATE TABLE " + people + " (mail text PRIMARY KEY, a int, b int, c int, d int)");
  }

  @Test
  void should_move_to_format_2_under_traffic_and_then_open_no_old_cell() throws Exception {
    workspace.query(
        "UPDATE " + people + " SET a = 5, b = 5, c = 5, d = 5 WHERE mail IN ('ada', 'eve')");
    Row old = SharedNode.session().execute("SELECT * FROM " + people).one();
    assertThat(CellHeader.of(old.getByteBuffer("a")).format()).isEqualTo(1);
    assertSums(10, "client", "server");
    assertThat(advice())
        .allMatch(
            text ->
                text.contains("The active key version, ") && text.contains("is still on format 1"));
    int first = Policy.load(workspace.config()).openKeyring().activeVersion();

    try (Traffic traffic = new Traffic(keyspace, application(), true)) {
      workspace.rotateAndActivate();
      traffic.switchTo(application());
      workspace.query("INSERT INTO " + people + " (mail, a, b, c, d) VALUES ('bob', 1, 1, 1, 1)");
      assertSums(11, "client", "auto");
      assertThat(advice())
          .allMatch(text -> text.contains("is on format 1, and its cells open in any row"));

      workspace.run("reencrypt", "--table", accounts).succeeded();
      assertThat(workspace.run("keys", "retire", "" + first).failure())
          .contains("people.a (2 cells)")
          .doesNotContain("people.mail");
      workspace.run("reencrypt", "--table", people).succeeded();
      for (int version = 1; version <= first; version++) {
        workspace.run("keys", "retire", "" + version, "--settle=1").succeeded();
      }

      traffic.switchTo(application());
      traffic.assertExpectedRows();
    }

    assertThat(advice()).noneMatch(text -> text.contains("format 1"));
    assertThat(workspace.runWithoutContact("keys", "list").out()).contains("equality only");
    workspace.query("INSERT INTO " + people + " (mail, a, b, c, d) VALUES ('cy', 2, 2, 2, 2)");
    assertThat(workspace.query("SELECT a FROM " + people + " WHERE mail = 'ada'"))
        .containsExactly("a", "5");
    assertSums(13, "client", "server");
    for (String column : List.of("a", "b", "c", "d")) {
      SharedNode.session()
          .execute(
              "UPDATE " + people + " SET " + column + " = ? WHERE mail = ?",
              old.getObject(column),
              old.getObject("mail"));
      for (String selector : List.of(column, "sum(" + column + ")")) {
        assertThat(workspace.run("query", "SELECT " + selector + " FROM " + people).failure())
            .contains("retired");
      }
      workspace
          .run("query", "SELECT sum(" + column + ") FROM " + people, "--aggregation=server")
          .failure();
    }
  }

  /** What {@code keys list} and {@code check} say. */
  private List<String> advice() {
    return Stream.of(workspace.runWithoutContact("keys", "list"), workspace.run("check"))
        .map(outcome -> outcome.succeeded().out() + outcome.err())
        .toList();
  }

  private void assertSums(int total, String... modes) {
    for (String mode : modes) {
      assertThat(
              workspace
                  .query(
                      "SELECT sum(a), sum(b), sum(c), sum(d) FROM " + people,
                      "--aggregation=" + mode)
                  .get(1))
          .isEqualTo("%d,%1$d,%1$d,%1$d", total);
    }
  }

  private CqlSession application() {
    return EncryptedSession.wrap(SharedNode.newSession(), workspace.config());
  }
}
