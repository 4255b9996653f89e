package io.blindsum.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive that {@code package} has made, so it runs under {@code mvn verify}. */
class ArchiveIT {
  private static Path home;

  @TempDir Path directory;

  @BeforeAll
  static void unpack(@TempDir Path temporary) throws Exception {
    String name = "blindsum-" + System.getProperty("blindsum.version");
    Path parent = Files.createDirectory(temporary.resolve("my programs"));
    String archive = "../distribution/target/" + name + ".tar.gz";
    Commands.finish(new ProcessBuilder("tar", "-xzf", archive, "-C", parent.toString()))
        .succeeded();
    home = parent.resolve(name);
  }

  @Test
  void should_run_the_demo() throws Exception {
    assertThat(blindsum("demo").succeeded().out())
        .containsPattern("sum\\(p_size\\) +\\| +50511 \\| +50511");
  }

  @Test
  void should_take_the_server_from_the_archive_and_not_from_maven() throws Exception {
    Path server = home.resolve("cassandra");
    Path aside = Files.move(server, home.resolve("aside"));
    try {
      assertThat(blindsum("demo").failure()).contains("my programs", ".jar is missing");
    } finally {
      Files.move(aside, server);
    }
  }

  @Test
  void should_keep_the_server_off_the_clients_classpath() {
    assertThat(home.resolve("cassandra")).isDirectoryContaining("glob:**/cassandra-all-*.jar");
    assertThat(home.resolve("lib"))
        .isDirectoryContaining("glob:**/blindsum-bench-*.jar")
        .isDirectoryContaining("glob:**/{sts,url-connection-client}-*.jar")
        .isDirectoryNotContaining("glob:**/netty-nio-client-*.jar")
        .isDirectoryContaining("glob:**/blindsum-private-query-*.jar")
        .isDirectoryNotContaining("glob:**/{cassandra-all,junit}-*.jar");
  }

  @Test
  void should_sum_a_lattice_column_with_the_native_library_that_it_holds() throws Exception {
    String table = SharedNode.newKeyspace() + ".samples";
    Workspace workspace = Workspace.create(directory);
    workspace.configure("blindsum.tables.\"" + table + "\".weight { type = int, scheme = ckks }");
    String cql =
        """
        CREATE TABLE %s (id int PRIMARY KEY, weight int);
        INSERT INTO %<s (id, weight) VALUES (1, 40);
        INSERT INTO %<s (id, weight) VALUES (2, 2);
        SELECT sum(weight) FROM %<s
        """
            .formatted(table);

    Outcome outcome =
        blindsum(workspace.arguments("query", cql, "--format=csv", "--aggregation=server"));

    assertThat(outcome.succeeded().lines()).endsWith("42");
  }

  @Test
  void should_hold_the_proxy() throws Exception {
    assertThat(blindsum(Workspace.create(directory).arguments("proxy")).failure())
        .contains("asks for no login");
  }

  @Test
  void should_hold_the_key_services() throws Exception {
    assertThat(blindsum("keygen", "--key-wrapper=vault:no-mount").failure())
        .contains("vault:MOUNT/KEY");
  }

  private Outcome blindsum(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/blindsum").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().put("HOME", directory.toString());
    builder.environment().put("BLINDSUM_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home=.");
    return Commands.finish(builder);
  }
}
