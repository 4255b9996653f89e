package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.policy.Policy;
import io.blindsum.testing.Commands;
import io.blindsum.testing.FreePort;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each mistake ends in one message that names its cause. */
class MistakesIT {
  private static final String PROBE = "SELECT key FROM system.local";

  @TempDir Path directory;
  private Workspace workspace;

  @BeforeEach
  void createWorkspace() {
    workspace = Workspace.create(directory);
  }

  @Test
  void should_report_a_wrong_passphrase() throws Exception {
    ProcessBuilder query = Commands.process(List.of(), workspace.arguments("query", PROBE));
    query.environment().put("BLINDSUM_PASSPHRASE", "incorrect donkey");

    Outcome outcome = Commands.finish(query);

    assertThat(outcome.failure()).contains("wrong passphrase").doesNotContain("donkey");
    assertThat(outcome.err()).hasLineCount(1);
  }

  @Test
  void should_report_an_unreachable_server() throws Exception {
    String contact = "127.0.0.1:" + FreePort.find();

    Outcome outcome =
        Commands.finish(
            Commands.process(
                List.of(),
                "query",
                PROBE,
                "--contact=" + contact,
                "--config=" + workspace.config()));

    assertThat(outcome.failure()).contains("Cannot reach", contact);
    assertThat(outcome.err()).hasLineCount(1);
  }

  @Test
  void should_report_a_keyring_that_is_not_the_one_in_the_config() throws IOException {
    Workspace other = Workspace.create(directory.resolve("other"));
    Files.copy(other.keyring(), workspace.keyring(), StandardCopyOption.REPLACE_EXISTING);

    assertThat(workspace.run("query", PROBE).failure()).contains(idOf(workspace), idOf(other));
  }

  @Test
  void should_name_the_column_and_the_key_of_a_cell_from_another_keyring() {
    String table = SharedNode.newKeyspace() + ".pay";
    Workspace other = Workspace.create(directory.resolve("other"));
    protect(workspace, table, "salary");
    protect(other, table, "salary");
    workspace.query(createAndInsert(table));

    assertThat(other.run("query", "SELECT salary FROM " + table).failure())
        .contains("salary", idOf(workspace));
  }

  @Test
  void should_report_a_bad_policy() {
    workspace.configure("blindsum.tables.\"shop.pay\".salary { type = int, shceme = paillier }");

    assertThat(workspace.run("query", PROBE).failure()).contains("shceme").hasLineCount(1);
  }

  @Test
  void should_report_a_missing_config_or_keyring() throws IOException {
    Files.delete(workspace.keyring());
    assertThat(workspace.run("query", PROBE).failure()).contains("no keyring", "keygen");

    Files.delete(workspace.config());
    assertThat(workspace.run("query", PROBE).failure()).contains("no config", "keygen");
  }

  @Test
  void should_store_nothing_if_the_policy_misspells_a_column() {
    String keyspace = SharedNode.newKeyspace();
    protect(workspace, keyspace + ".pay", "salery");

    assertThat(workspace.run("query", createAndInsert(keyspace + ".pay")).failure())
        .contains("salery");
    assertThat(SharedNode.session().execute("SELECT * FROM " + keyspace + ".pay")).isEmpty();
  }

  @Test
  void should_store_nothing_if_the_policy_names_another_keyspace() {
    String keyspace = SharedNode.newKeyspace();
    protect(workspace, "shop.pay", "salary");

    assertThat(workspace.run("query", createAndInsert(keyspace + ".pay")).failure())
        .contains(keyspace + ".pay", "plain-tables");
    assertThat(tablesIn(keyspace)).isEmpty();
  }

  private static void protect(Workspace client, String table, String column) {
    client.configure("blindsum.tables.\"%s\".%s.type = int".formatted(table, column));
  }

  private static String createAndInsert(String table) {
    return "CREATE TABLE %s (k int PRIMARY KEY, salary int); INSERT INTO %s (k, salary) VALUES (1, 9)"
        .formatted(table, table);
  }

  private static List<String> tablesIn(String keyspace) {
    return SharedNode.session()
        .execute("SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?", keyspace)
        .map(row -> row.getString(0))
        .all();
  }

  private static String idOf(Workspace client) {
    return Policy.load(client.config()).keyringId().orElseThrow();
  }
}
