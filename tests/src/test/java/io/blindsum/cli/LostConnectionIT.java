package io.blindsum.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.cli.DroppingRelay.Breakdown;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What commands say when the way to a node without TLS breaks down. */
@Timeout(300)
class LostConnectionIT {
  /** Several times what it takes to connect, and a quarter of the table. */
  private static final long MID_JOB = 500_000;

  @TempDir static Path directory;
  private static String keyspace;
  private static String table;
  private static Workspace workspace;

  @BeforeAll
  static void loadTable() {
    keyspace = SharedNode.newKeyspace();
    table = keyspace + ".notes";
    workspace =
        client("owner", "advanced.metadata.schema.refreshed-keyspaces = [" + keyspace + "]");
    String rows =
        IntStream.range(0, 500)
            .mapToObj(id -> id + "," + id + "," + "x".repeat(4000) + "\n")
            .collect(joining());
    Path file = workspace.write("notes.csv", "id,pay,note\n" + rows);
    workspace.run("load", file.toString(), "--table=" + table, "--key=id").succeeded();
  }

  @AfterAll
  static void dropTable() {
    SharedNode.session().execute("DROP KEYSPACE " + keyspace);
  }

  @ParameterizedTest
  @EnumSource(names = {"RESET", "HANG_UP"})
  void should_say_that_an_export_lost_its_connection(Breakdown breakdown) throws IOException {
    Outcome export = through(workspace, MID_JOB, breakdown, "export", "--table=" + table);

    assertThat(export.status()).isEqualTo(1);
    assertThat(export.err()).contains("Lost the connection to").doesNotContain("TLS", "connecting");
  }

  @Test
  void should_say_that_a_query_lost_its_connection() throws IOException {
    Outcome query = through(workspace, MID_JOB, Breakdown.RESET, "query", "SELECT * FROM " + table);

    assertThat(query.failure()).contains("Lost the connection to").doesNotContain("TLS");
  }

  /** The node has answered the first request in the clear by then. */
  @Test
  void should_not_suggest_tls_to_a_client_that_has_had_an_answer() throws IOException {
    Workspace client = client("answered", "advanced.protocol.version = V4");

    assertThat(through(client, 250, Breakdown.HANG_UP, "export", "--table=" + table).failure())
        .contains("Lost the connection to", "while connecting")
        .doesNotContain("TLS");
  }

  @Test
  void should_say_that_a_silent_node_timed_out() throws IOException {
    Workspace client = client("waiting", "advanced.connection.init-query-timeout = 300ms");

    assertThat(through(client, 0, Breakdown.SILENCE, "export", "--table=" + table).failure())
        .contains("Timed out waiting for Cassandra at 127.0.0.1:")
        .doesNotContain("TLS");
  }

  @Test
  void should_not_take_a_wrong_datacenter_for_a_lost_connection() {
    Workspace client = client("abroad", "basic.load-balancing-policy.local-datacenter = mars");

    assertThat(client.run("export", "--table=" + table).failure())
        .contains("local-datacenter is mars", LocalCluster.DATACENTER);
  }

  private static Workspace client(String name, String setting) {
    Workspace client = Workspace.create(directory.resolve(name));
    client.configure("datastax-java-driver." + setting);
    return client;
  }

  private static Outcome through(
      Workspace client, long bytes, Breakdown breakdown, String command, String argument)
      throws IOException {
    try (DroppingRelay relay = new DroppingRelay(SharedNode.address(), bytes, breakdown)) {
      return client.runWithoutContact(command, argument, "--contact=" + relay.contact());
    }
  }
}
