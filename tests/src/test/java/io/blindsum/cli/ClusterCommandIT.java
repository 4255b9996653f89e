package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.cluster.LocalCluster;
import io.blindsum.testing.Commands;
import io.blindsum.testing.FreePort;
import io.blindsum.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterCommandIT {
  @TempDir Path directory;
  private final int port = FreePort.find();

  @AfterEach
  void stopNodes() {
    LocalCluster.find(directory).ifPresent(LocalCluster::close);
  }

  @Test
  void should_run_nodes_that_outlive_the_command_and_restart_one_with_its_data() throws Exception {
    String[] start = cluster("start", "--nodes=2", "--port=" + port, "--no-udf");
    Commands.finish(Commands.process(List.of(), start)).succeeded();
    LocalCluster nodes = LocalCluster.find(directory).orElseThrow();

    assertThat(Commands.run(cluster("status")).succeeded().out())
        .contains("127.0.0.1:" + port + "  up", "127.0.0.2:" + port + "  up");
    assertThat(Commands.run(start).succeeded().lines()).hasSize(2);
    assertThat(Commands.run(cluster("start", "--nodes=3")).failure()).contains("other settings");
    query(
            1,
            "CREATE KEYSPACE kept"
                + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}")
        .succeeded();
    String function =
        "CREATE FUNCTION kept.f() CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return 1;'";
    assertThat(query(1, function).failure()).contains("disabled");

    nodes.kill(1);
    Outcome status = Commands.run(cluster("status"));
    assertThat(status.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(status.out()).contains("127.0.0.1:" + port + "  down", port + "  up");

    Commands.run(cluster("start", "--node=1")).succeeded();
    Commands.run(cluster("stop", "--node=2")).succeeded();
    assertThat(nodes.process(2)).isEmpty();
    assertThat(query(1, "SELECT keyspace_name FROM system_schema.keyspaces").succeeded().lines())
        .contains("kept");

    Commands.run(cluster("stop")).succeeded();
    assertThat(nodes.process(1)).isEmpty();
  }

  private String[] cluster(String... arguments) {
    return Stream.concat(Stream.of("cluster", "--dir=" + directory), Stream.of(arguments))
        .toArray(String[]::new);
  }

  private Outcome query(int node, String cql) {
    String contact = "--contact=127.0.0." + node + ":" + port;
    return Commands.run("query", cql, "--raw", "--format=csv", contact);
  }
}
