package io.blindsum.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs real clients on encrypted tables through the proxy, and on plain twins straight on the node.
 */
class ClientsIT {
  private static final String PYTHON = System.getenv().getOrDefault("BLINDSUM_PYTHON", "python3");
  private static final Path BUILT = Path.of("target/clients");
  private static final String POLICY =
      """
   blindsum.tables {
     "*.staff" {
       name { type = text }, salary { type = bigint }, rate { type = decimal, scale = 2 }
       level { type = smallint }, hired { type = timestamp }, badge { type = uuid }
       active { type = boolean }, skills { type = "list<text>" }
       scores { type = "map<text, int>" }, home { type = "frozen<address>" }
     }
     "*.logins" { email { type = text, equality = true }, visits { type = int } }
   }
   """;

  @TempDir static Path directory;
  private static Recorder wire;
  private static RunningProxy proxy;

  private interface Client {
    List<String> command(String port, String keyspace) throws IOException;
  }

  @BeforeAll
  static void startProxy() throws IOException {
    Workspace workspace = Workspace.create(directory);
    workspace.configure(POLICY);
    wire = new Recorder();
    proxy = RunningProxy.start(workspace, wire.address());
  }

  @AfterAll
  static void stopProxy() throws Exception {
    proxy.close();
    wire.close();
  }

  @Test
  void should_serve_the_python_driver() throws Exception {
    assertThat(
            compare(
                (port, keyspace) -> List.of(PYTHON, "clients/python/client.py", port, keyspace)))
        .contains(
            "Secret-Zoë-24",
            "(300000, ",
            "salary bigint",
            "traced True",
            "AlreadyExists",
            "nodes 1 done");
  }

  @Test
  void should_serve_the_go_driver() throws Exception {
    assertThat(
            compare(
                (port, keyspace) -> List.of(BUILT.resolve("go-client").toString(), port, keyspace)))
        .contains("Secret-Zoë-24", ":300000", "salary bigint", "false 8", "error 8704", "done");
  }

  @Test
  void should_serve_the_node_driver() throws Exception {
    assertThat(
            compare(
                (port, keyspace) ->
                    List.of("node", BUILT.resolve("client.js").toString(), port, keyspace)))
        .contains("Secret-Zoë-24", "300000", "salary bigint", "error 8704", "nodes 1 done");
  }

  @Test
  void should_serve_cqlsh_with_describe_and_copy() throws Exception {
    List<String> lines =
        IntStream.range(0, 300)
            .mapToObj(
                i ->
                    "d%d,%d,Secret-Zoë-%d,%d,\"['a', 'b']\",\"{street: 'Secret-Street', zip: %d}\""
                        .formatted(i % 7, i, i, 10 * i, i))
            .toList();
    Path source = Files.write(directory.resolve("source.csv"), lines);
    List<Path> exports = new ArrayList<>();

    String output =
        compare(
            (port, keyspace) -> {
              Path export = directory.resolve(keyspace + ".csv");
              exports.add(export);
              Path script =
                  Files.writeString(
                      directory.resolve("script.cql"),
                      """
      USE "%s";
      COPY staff (dept, id, name, salary, skills, home) FROM '%s' WITH ERRFILE = '%3$s.err';
      COPY staff (dept, id, name, salary, skills, home) TO '%3$s' WITH PAGESIZE = 40;
      INSERT INTO logins (email, visits) VALUES ('Secret-a@x', 7);
      SELECT * FROM logins WHERE email = 'Secret-a@x';
      SELECT * FROM staff WHERE dept = 'd3';
      SELECT sum(salary) FROM staff;
      DESCRIBE TABLES;
      DESCRIBE staff;
      DESCRIBE KEYSPACE;
      """
                          .formatted(keyspace, source, export));
              return List.of(
                  PYTHON,
                  "-m",
                  "cqlshlib",
                  "127.0.0.1",
                  port,
                  "--request-timeout=60",
                  "--connect-timeout=60",
                  "--file=" + script);
            });

    assertThat(output)
        .contains(
            "448500",
            "salary bigint,",
            "home frozen<address>,",
            "email text PRIMARY KEY",
            "comment = ''");
    assertThat(exports)
        .hasSize(2)
        .allSatisfy(
            file ->
                assertThat(Files.readAllLines(file)).containsExactlyInAnyOrderElementsOf(lines));
  }

  /** Returns what the client printed both times. */
  private static String compare(Client client) throws Exception {
    String plain = run(client, SharedNode.address(), DataTypes.BIGINT);
    wire.forget();
    String encrypted = run(client, proxy.address(), DataTypes.BLOB);

    assertThat(encrypted).isEqualTo(plain);
    assertThat(wire.traffic()).contains("logins").doesNotContain("Secret-");
    return encrypted;
  }

  private static String run(Client client, InetSocketAddress server, DataType stored)
      throws Exception {
    String keyspace = SharedNode.newKeyspace();
    try (RawClient setUp = RawClient.ready(server, 4)) {
      setUp.ask("USE " + keyspace);
      for (String definition :
          Files.readString(Path.of("clients/schema.cql")).strip().split(";\n", -1)) {
        assertThat(setUp.ask(definition))
            .isInstanceOf(com.datastax.oss.protocol.internal.response.result.SchemaChange.class);
      }
      ProcessBuilder program =
          new ProcessBuilder(client.command(Integer.toString(server.getPort()), keyspace));
      program.environment().putAll(Map.of("HOME", directory.toString(), "PYTHONUTF8", "1"));
      Outcome outcome = Commands.finish(program).succeeded();

      assertThat(
              SharedNode.session()
                  .execute("SELECT salary FROM " + keyspace + ".staff")
                  .one()
                  .getType(0))
          .isEqualTo(stored);
      return outcome
          .out()
          .replace(keyspace, "KS")
          .replaceAll("(?m)^(Processed: |\\d+ rows (im|ex)ported ).*\\R?", "");
    } finally {
      SharedNode.session().execute("DROP KEYSPACE " + keyspace);
    }
  }
}
