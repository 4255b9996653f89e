package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerJarsTest {
  @TempDir Path directory;

  @Test
  void should_take_the_jars_from_the_named_directory_in_the_recorded_order() throws IOException {
    Path second = Files.createFile(directory.resolve("a.jar"));
    Path first = Files.createFile(directory.resolve("b.jar"));
    Map<String, String> environment = Map.of("BLINDSUM_CASSANDRA_JARS", directory.toString());

    assertThat(ServerJars.find("/gone/b.jar:/gone/too/a.jar\n", environment))
        .containsExactly(first, second);
  }

  @Test
  void should_name_a_missing_jar() {
    String jar = directory.resolve("a.jar").toString();

    assertThatThrownBy(() -> ServerJars.find(jar, Map.of()))
        .hasMessageContainingAll(jar, "Build local-cluster again");
  }
}
