package io.blindsum.cluster;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the jars of the Cassandra server, which only the nodes have on their classpath. */
final class ServerJars {
  private static final String VARIABLE = "BLINDSUM_CASSANDRA_JARS";

  private ServerJars() {}

  /**
   * Returns the jars of the classpath that the build recorded, in its order. They lie where Maven
   * put them, unless the environment names a directory that holds them all.
   */
  static List<Path> find(String recorded, Map<String, String> environment) {
    String directory = environment.getOrDefault(VARIABLE, "");
    List<Path> jars = new ArrayList<>();
    for (String entry : recorded.strip().split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      if (!directory.isEmpty()) {
        jar = Path.of(directory).toAbsolutePath().resolve(jar.getFileName());
      }
      if (!Files.exists(jar)) {
        String remedy =
            directory.isEmpty()
                ? "Build local-cluster again, or set " + VARIABLE + " to a directory that has it."
                : VARIABLE + " must name the directory 'cassandra' of this release's archive.";
        throw new ClusterException("Cassandra's " + jar + " is missing. " + remedy);
      }
      jars.add(jar);
    }
    return jars;
  }
}
