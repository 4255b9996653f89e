package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A keyring's whole life under one wrapper, and its move to another. It runs in a JVM of its own,
 * whose environment leads to the services.
 */
final class LifeCycle {
  /** The password of a key store or token that the keyring starts under. */
  static final String SECRET = "first-secret";

  /** That of the one that it moves to, or its passphrase. */
  static final String NEXT_SECRET = "next-secret";

  private final Workspace workspace;
  private final String table;

  private LifeCycle(Workspace workspace, String table) {
    this.workspace = workspace;
    this.table = table;
  }

  /** Takes a directory, a table, the first wrapper and the next. */
  public static void main(String[] arguments) throws Exception {
    Path directory = Path.of(arguments[0]);
    Path token = directory.resolve("token.cfg");
    if (Files.exists(token)) {
      KeyStores.logOut(
          KeyStores.generateKey(token, arguments[2].startsWith("pkcs11") ? SECRET : NEXT_SECRET));
    }
    LifeCycle life = new LifeCycle(Workspace.in(directory), arguments[1]);
    life.generateKeys(arguments[2]);
    life.load();
    try (EncryptedSession running =
        EncryptedSession.wrap(SharedNode.newSession(), life.workspace.config())) {
      life.rotateAndRetire();
      life.awaitWrites(running, 2);
      life.export();
      life.readThroughTheLibrary();
      life.move(arguments[3]);
      life.rotateBeside(running, arguments[3]);
    }
    SharedNode.session().close();
    System.out.println("The life cycle ended.");
  }

  private void generateKeys(String uri) {
    List<String> command = new ArrayList<>(List.of("keygen", "--key-wrapper", uri));
    if (uri.startsWith("pkcs")) {
      command.add("--passphrase-file=" + workspace.write("secret", SECRET));
    }
    assertThat(workspace.runWithoutContact(command.toArray(String[]::new)).succeeded().err())
        .contains("master key");
    assertThat(Policy.load(workspace.config()).keyWrapperUri()).contains(uri);
  }

  private void load() {
    Path file = workspace.write("staff.csv", "id,salary\n1,5200\n2,6100\n");
    workspace.run("load", file.toString(), "--table", table, "--key=id").succeeded();
    assertThat(workspace.query("SELECT salary FROM " + table + " WHERE id = 1", "--raw").get(1))
        .startsWith("0x");
    assertReads(11300);
  }

  private void rotateAndRetire() {
    workspace.rotateAndActivate();
    workspace.query("INSERT INTO " + table + " (id, salary) VALUES (3, 700)");
    assertReads(12000);
    workspace.run("reencrypt", "--table", table).succeeded();
    workspace.run("keys", "retire", "1", "--settle=0").succeeded();
    assertThat(Policy.load(workspace.config()).openKeyring().version(1)).isEmpty();
    assertReads(12000);
  }

  private void awaitWrites(CqlSession running, int version) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              running.execute("UPDATE " + table + " SET salary = 5200 WHERE id = 1");
              Row stored =
                  SharedNode.session()
                      .execute("SELECT salary FROM " + table + " WHERE id = 1")
                      .one();
              return CellHeader.of(stored.getByteBuffer(0)).keyVersion() == version;
            });
  }

  /** A session follows the keyring to its new wrapper, unless it would have to guess a PIN. */
  private void rotateBeside(EncryptedSession running, String target) {
    workspace.rotateAndActivate();
    if (target.startsWith("pkcs")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> running.check().mismatches().toString().contains("restart this client"));
    }
    awaitWrites(running, target.startsWith("pkcs") ? 2 : 3);
  }

  private void export() {
    Path secret = workspace.config().resolveSibling("secret");
    if (Files.exists(secret)) {
      Path reader = secret.resolveSibling("reader.keys");
      assertThat(
              workspace
                  .runWithoutContact(
                      "keys",
                      "export-reader",
                      reader.toString(),
                      "--table=" + table,
                      "--new-passphrase-file=" + secret)
                  .failure())
          .contains("another passphrase");
    }
    workspace.configure("blindsum.tables.\"elsewhere.notes\".note.type = text");
    Path writer = workspace.config().resolveSibling("writer.keys");
    Path own = workspace.write("own", "the writer's");
    workspace
        .runWithoutContact(
            "keys",
            "export-writer",
            writer.toString(),
            "--table=elsewhere.notes",
            "--new-passphrase-file=" + own)
        .succeeded();
    assertThat(
            KeyringFile.open(writer, Passphrase.wrapper("the writer's".toCharArray()))
                .activeVersion())
        .isEqualTo(2);
  }

  private void readThroughTheLibrary() {
    Policy policy = Policy.load(workspace.config());
    try (CqlSession wrapped = EncryptedSession.wrap(SharedNode.newSession(), workspace.config());
        CqlSession built =
            SharedNode.configure(EncryptedSession.builder()).withPolicy(policy).build()) {
      for (CqlSession session : List.of(wrapped, built)) {
        assertThat(session.execute("SELECT sum(salary) FROM " + table).one().getLong(0))
            .isEqualTo(12000);
      }
    }
  }

  private void move(String target) {
    Path next = workspace.write("next", NEXT_SECRET);
    Outcome moved =
        workspace.runWithoutContact(
            "keys", "rewrap", "--to", target, "--new-passphrase-file=" + next);
    assertThat(moved.succeeded().out()).contains("blindsum.keys.retired-1");
    if (moved.err().contains("passphrase-file")) {
      workspace.configure("blindsum.passphrase-file = next");
    }

    Policy policy = Policy.load(workspace.config());
    assertThat(policy.keyWrapperUri().orElse("passphrase")).isEqualTo(target);
    assertReads(12000);
    Path archive = workspace.keyring().resolveSibling("blindsum.keys.retired-1");
    assertThat(KeyringFile.open(archive, policy.keyWrapper()).version(1)).isPresent();
  }

  private void assertReads(long sum) {
    String cql = "SELECT salary FROM %s WHERE id = 2; SELECT sum(salary) FROM %<s";
    assertThat(workspace.query(cql.formatted(table))).contains("6100").endsWith(Long.toString(sum));
  }
}
