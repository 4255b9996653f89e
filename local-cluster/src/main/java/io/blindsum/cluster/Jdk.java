package io.blindsum.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds a JDK 17, since Cassandra 5.0 runs on nothing newer. */
final class Jdk {
  private static final String VARIABLE = "BLINDSUM_CASSANDRA_JAVA_HOME";

  private Jdk() {}

  /** Returns the {@code java} program of a JDK 17. */
  static Path find() {
    String chosen = System.getenv(VARIABLE);
    if (chosen != null && !chosen.isEmpty()) {
      return findAmong(List.of(Path.of(chosen)));
    }
    List<Path> homes = new ArrayList<>();
    homes.add(Path.of(System.getProperty("java.home")));
    String javaHome = System.getenv("JAVA_HOME");
    if (javaHome != null) {
      homes.add(Path.of(javaHome));
    }
    try (Stream<Path> installed = Files.list(Path.of("/usr/lib/jvm"))) {
      homes.addAll(installed.sorted().toList());
    } catch (IOException ignored) {
      // Not every system keeps its JDKs there.
    }
    return findAmong(homes);
  }

  static Path findAmong(List<Path> homes) {
    for (Path home : homes) {
      Path java = home.resolve("bin/java");
      if (Files.isExecutable(java) && isVersion17(home)) {
        return java;
      }
    }
    throw new ClusterException(
        "Cassandra 5.0 needs JDK 17, and there is none in %s. Install one (apt-get install openjdk-17-jdk-headless), or set %s to its directory."
            .formatted(homes, VARIABLE));
  }

  private static boolean isVersion17(Path home) {
    try {
      return Files.readAllLines(home.resolve("release")).stream()
          .anyMatch(line -> line.matches("JAVA_VERSION=\"17\\b.*"));
    } catch (IOException e) {
      return false;
    }
  }
}
