package io.blindsum.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleIT {
  /** The script's driver has Spark and the one jar, and none of this test's class path. */
  @Test
  void should_print_what_the_docs_show(@TempDir Path folder) throws Exception {
    Path errors = folder.resolve("errors");
    ProcessBuilder script =
        new ProcessBuilder("../scripts/spark-example", Integer.toString(freePort()));
    script.environment().keySet().removeIf(name -> name.startsWith("SPARK_"));

    Process example = script.redirectError(errors.toFile()).start();
    String output = new String(example.getInputStream().readAllBytes(), UTF_8).strip();

    assertThat(example.waitFor()).as("%s", Files.readString(errors)).isZero();
    assertThat(output).contains("|  ops|11300|", "|Lyon|5300.0|");
    assertThat(Files.readString(Path.of("../docs/spark.md"))).contains(output);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
