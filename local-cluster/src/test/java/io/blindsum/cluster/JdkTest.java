package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdkTest {
  @TempDir Path directory;

  @Test
  void should_pass_over_other_versions() throws IOException {
    assertThat(Jdk.findAmong(List.of(jdk("25.0.1"), jdk("170"), jdk("17.0.15"))))
        .isEqualTo(directory.resolve("17.0.15/bin/java"));
  }

  @Test
  void should_say_how_to_get_jdk_17_if_there_is_none() throws IOException {
    List<Path> homes = List.of(jdk("21"), directory.resolve("absent"));

    assertThatThrownBy(() -> Jdk.findAmong(homes))
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll("needs JDK 17", "openjdk-17-jdk-headless");
  }

  private Path jdk(String version) throws IOException {
    Path home = directory.resolve(version);
    Path java = Files.createFile(Files.createDirectories(home.resolve("bin")).resolve("java"));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return home;
  }
}
