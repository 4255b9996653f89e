package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalClusterTest {
  @TempDir Path directory;

  @Test
  void should_name_a_port_that_is_taken_and_write_nothing() throws IOException {
    InetAddress first = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try (ServerSocket other = new ServerSocket(0, 1, first)) {
      LocalClusterBuilder builder =
          LocalCluster.builder().directory(directory).port(other.getLocalPort());

      assertThatThrownBy(builder::start)
          .hasMessageContaining("Port %s on 127.0.0.1 is taken", other.getLocalPort());
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void should_refuse_to_resize_a_stored_cluster() throws IOException {
    new ClusterLayout(directory, "stored", 3, 9042).write();

    assertThatThrownBy(LocalCluster.builder().directory(directory).nodes(2)::start)
        .hasMessageContaining("holds a cluster of 3");
  }

  @Test
  void should_not_take_another_process_with_the_stored_pid_for_a_node() throws IOException {
    ClusterLayout layout = new ClusterLayout(directory, "stored", 1, 9042);
    layout.write();
    Path node = Files.createDirectories(layout.nodeDirectory(1));
    Files.writeString(node.resolve("pid"), Long.toString(ProcessHandle.current().pid()));

    assertThat(LocalCluster.find(directory).orElseThrow().process(1)).isEmpty();
  }

  @Test
  void should_listen_on_loopback_with_even_tokens_and_take_further_settings() throws IOException {
    String yaml =
        NodeFiles.yaml(
            new ClusterLayout(directory, "a", 2, 9142), 2, Map.of("auto_snapshot", "true"));

    assertThat(yaml.lines())
        .contains(
            "rpc_address: 127.0.0.2",
            "listen_address: 127.0.2.2",
            "storage_port: 9142",
            "initial_token: '" + (1L << 62) + "'",
            "auto_snapshot: true")
        .doesNotContain("auto_snapshot: false");
  }

  @Test
  void should_keep_cassandra_off_the_classpath() {
    assertThatThrownBy(() -> Class.forName("org.apache.cassandra.service.CassandraDaemon"))
        .isInstanceOf(ClassNotFoundException.class);
  }
}
