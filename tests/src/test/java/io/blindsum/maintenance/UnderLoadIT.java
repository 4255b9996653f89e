package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against an application that never stops writing, each killed once on the way. */
class UnderLoadIT {
  @TempDir Path directory;
  private String keyspace;
  private String table;
  private Workspace workspace;

  @BeforeEach
  void createWorkspace() {
    keyspace = SharedNode.newKeyspace();
    table = keyspace + ".accounts";
    workspace = Workspace.create(directory);
  }

  @Test
  void should_rotate_and_reencrypt_through_a_kill_and_end_with_the_expected_rows()
      throws Exception {
    workspace.configure("blindsum.tables.\"%s\" { %s }".formatted(table, Traffic.ENCRYPTED));
    CqlSession first = encrypted(workspace.config());
    first.execute("CREATE TABLE " + table + " " + Traffic.COLUMNS);
    try (Traffic traffic = new Traffic(keyspace, first, true)) {
      workspace.runWithoutContact("keys", "rotate").succeeded();
      workspace.runWithoutContact("keys", "activate").succeeded();
      // These cells stay on version 1 for certain, since the traffic does not know their rows.
      for (int id = -1; id >= -40; id--) {
        String insert = "INSERT INTO %s.%s (id, balance) VALUES (%d, 5) USING TIMESTAMP 7";
        first.execute(insert.formatted(keyspace, "accounts", id));
        SharedNode.session().execute(insert.formatted(keyspace, "expected", id));
      }
      traffic.switchTo(encrypted(workspace.config()));

      Path checkpoint = killOnTheWay("reencrypt");
      assertThat(workspace.run("keys", "retire", "1").failure())
          .contains("still in use", "balance");
      assertThat(workspace.run("reencrypt", "--table", table).succeeded().err())
          .contains("Resuming");
      assertThat(checkpoint).doesNotExist();
      assertThat(workspace.run("verify", "--table", table).succeeded().out())
          .contains("key version 2")
          .doesNotContain("key version 1");
      workspace.run("keys", "retire", "1").succeeded();

      assertThat(directory.resolve("blindsum.keys.retired-1")).exists();
      assertThat(Policy.load(workspace.config()).openKeyring().version(1)).isEmpty();
      traffic.switchTo(encrypted(workspace.config()));
      traffic.assertExpectedRows();
    }
  }

  @Test
  void should_migrate_through_a_rollback_and_a_kill_and_lose_nothing() throws Exception {
    String stored =
        "blindsum.tables.\"%s\" { %s, stored-as = sealed }".formatted(table, Traffic.ENCRYPTED);
    Path cutOver = workspace.write("cut-over.conf", Files.readString(workspace.config()) + stored);
    workspace.configure(stored + "\nblindsum.tables.\"" + table + "\".migration = dual-write");
    CqlSession server = SharedNode.session();
    server.execute("CREATE TABLE " + table + " " + Traffic.COLUMNS);
    server.execute("INSERT INTO " + table + " (id, balance) VALUES (-1, 5)");
    try (Traffic traffic = new Traffic(keyspace, SharedNode.newSession(), false)) {
      workspace.run("migrate", "--table", table, "--create-only").succeeded();
      traffic.switchTo(encrypted(workspace.config()));
      workspace.run("migrate", "--table", table, "--settle=120").succeeded();

      // The rollback: the application goes back to its plain session, and the copy goes stale.
      traffic.switchTo(SharedNode.newSession());
      server.execute("DELETE FROM " + table + " WHERE id = -1");
      Outcome stale = workspace.run("migrate", "--table", table, "--compare-only", "--settle=0");
      assertThat(stale.failure()).contains("Do not cut over");
      assertThat(stale.lines()).contains("id = -1: the row is only in " + keyspace + ".sealed");
      server.execute("DROP TABLE " + keyspace + ".sealed");

      workspace.run("migrate", "--table", table, "--create-only").succeeded();
      traffic.switchTo(encrypted(workspace.config()));
      // A conditional deletion leaves no tombstone where the copy has yet to come. If the kill fell
      // between a stale copy of that row and its check, the comparison would rightly fail.
      traffic.setConditionalWrites(false);
      killOnTheWay("migrate");
      traffic.setConditionalWrites(true);
      Outcome resumed = workspace.run("migrate", "--table", table, "--settle=120").succeeded();
      assertThat(resumed.err()).contains("Resuming");
      assertThat(resumed.out()).contains("The tables agree");

      traffic.switchTo(encrypted(cutOver));
      server.execute("DROP TABLE " + table);
      traffic.assertExpectedRows();
    }
    workspace.run("verify", "--table", table).succeeded();
  }

  /** At this rate the command would take minutes, so the kill comes before its end. */
  private Path killOnTheWay(String command) throws Exception {
    Path checkpoint = directory.resolve(table + "." + command + ".checkpoint");
    Path log = directory.resolve("killed.log");
    String[] arguments =
        workspace.arguments(command, "--table", table, "--rate=3", "--concurrency=1");
    Process process =
        Commands.process(List.of(), arguments)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> !process.isAlive() || doneParts(checkpoint) >= 3);
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.waitFor()).as(Files.readString(log)).isEqualTo(128 + 9);
    assertThat(doneParts(checkpoint)).isBetween(3, 255);
    return checkpoint;
  }

  private static int doneParts(Path checkpoint) throws IOException {
    if (!Files.exists(checkpoint)) {
      return 0;
    }
    String text = Files.readString(checkpoint);
    return BitSet.valueOf(HexFormat.of().parseHex(text.substring(text.lastIndexOf(' ') + 1)))
        .cardinality();
  }

  private static CqlSession encrypted(Path config) {
    return EncryptedSession.wrap(SharedNode.newSession(), config);
  }
}
