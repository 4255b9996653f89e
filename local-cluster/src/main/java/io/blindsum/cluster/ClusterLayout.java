package io.blindsum.cluster;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** What a cluster's directory remembers between processes. The id is random and names it. */
record ClusterLayout(Path directory, String id, int nodes, int port) {
  private static final String FILE = "cluster.properties";

  static Optional<ClusterLayout> read(Path directory) {
    Path file = directory.resolve(FILE);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try (Reader reader = Files.newBufferedReader(file)) {
      Properties saved = new Properties();
      saved.load(reader);
      return Optional.of(
          new ClusterLayout(
              directory.toAbsolutePath().normalize(),
              saved.getProperty("id", ""),
              Integer.parseInt(saved.getProperty("nodes", "")),
              Integer.parseInt(saved.getProperty("port", ""))));
    } catch (IOException | IllegalArgumentException e) {
      throw new ClusterException("Cannot read " + file, e);
    }
  }

  void write() throws IOException {
    Files.createDirectories(directory);
    Files.writeString(
        directory.resolve(FILE), "id=%s\nnodes=%s\nport=%s\n".formatted(id, nodes, port));
  }

  Path nodeDirectory(int node) {
    return directory.resolve("node" + node);
  }
}
