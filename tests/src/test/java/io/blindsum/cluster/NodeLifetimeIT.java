package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.blindsum.testing.Commands;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeLifetimeIT {
  @TempDir Path directory;

  /** Starts a node, and waits to be killed. */
  static final class Parent {
    private Parent() {}

    public static void main(String[] arguments) throws IOException {
      LocalCluster.builder()
          .directory(Path.of(arguments[0]))
          .scheduledApart(Boolean.parseBoolean(arguments[1]))
          .start();
      System.out.println("started");
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void should_end_a_node_whose_parent_is_killed(boolean apart) throws IOException {
    Process parent =
        Commands.java(Parent.class, List.of(), directory.toString(), Boolean.toString(apart))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      assertThat(parent.inputReader().readLine()).isEqualTo("started");
      LocalCluster cluster = LocalCluster.find(directory).orElseThrow();
      assertThat(cluster.isServing(1)).isTrue();
      long node = cluster.process(1).orElseThrow().pid();
      assertThat(sessionOf(node)).isEqualTo(apart ? node : sessionOf(parent.pid()));

      parent.destroyForcibly();

      await().atMost(Duration.ofMinutes(2)).until(() -> cluster.process(1).isEmpty());
    } finally {
      parent.destroyForcibly();
    }
  }

  private static long sessionOf(long pid) throws IOException {
    String stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"));
    return Long.parseLong(stat.substring(stat.lastIndexOf(')')).split(" ", -1)[4]);
  }

  @Test
  void should_say_why_a_node_could_not_start() {
    LocalClusterBuilder builder =
        LocalCluster.builder().directory(directory).setting("no_such_setting", "1");

    assertThatThrownBy(builder::start)
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll("no_such_setting", "node.log");
    assertThat(LocalCluster.find(directory).orElseThrow().process(1)).isEmpty();
  }
}
