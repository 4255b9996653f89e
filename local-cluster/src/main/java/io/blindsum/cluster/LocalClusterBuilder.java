package io.blindsum.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Describes a {@link LocalCluster} and starts it. Not thread-safe. */
public final class LocalClusterBuilder {
  /** The size of the largest cluster. */
  public static final int MAX_NODES = 10;

  private final Map<String, String> settings = new LinkedHashMap<>();
  private final List<String> jvmOptions = new ArrayList<>();
  private int nodes = 1;
  private int port;
  private int heapMegabytes;
  private boolean detached;
  private boolean scheduledApart;
  private @Nullable Path directory;

  LocalClusterBuilder() {}

  /** Sets the number of nodes, from 1 to {@value #MAX_NODES}. */
  public LocalClusterBuilder nodes(int nodes) {
    this.nodes = inRange("The number of nodes", nodes, 1, MAX_NODES);
    return this;
  }

  /** Sets the CQL port of every node, in place of a free one. */
  public LocalClusterBuilder port(int port) {
    this.port = inRange("The port", port, 1, 65_535);
    return this;
  }

  /** Keeps the cluster in a directory that outlives it. Data already there is served again. */
  public LocalClusterBuilder directory(Path directory) {
    this.directory = directory.toAbsolutePath().normalize();
    return this;
  }

  /** Lets the nodes outlive this JVM. They need a {@link #directory} to be found again. */
  public LocalClusterBuilder detached() {
    this.detached = true;
    return this;
  }

  /**
   * Sets whether each node gets a process session of its own, as {@linkplain #detached detached}
   * nodes always do. Linux can then share the cores out between a node and its client, rather than
   * between all their threads. It has no effect without {@code /usr/bin/setsid}.
   */
  public LocalClusterBuilder scheduledApart(boolean apart) {
    this.scheduledApart = apart;
    return this;
  }

  /** Switches user-defined functions off, as on most managed services. */
  public LocalClusterBuilder withoutUdfs() {
    return setting("user_defined_functions_enabled", "false");
  }

  /** Sets each node's heap. The default is 2048 MB shared out, and at least 384 MB each. */
  public LocalClusterBuilder heapMegabytes(int megabytes) {
    this.heapMegabytes = inRange("The heap, in megabytes,", megabytes, 256, 1 << 20);
    return this;
  }

  /** Sets a key of cassandra.yaml. The value is YAML on one line, such as {@code {a: 1, b: 2}}. */
  public LocalClusterBuilder setting(String key, String value) {
    settings.put(key, value);
    return this;
  }

  /** Adds an option to each node's JVM. It comes after the defaults, and so overrides them. */
  public LocalClusterBuilder jvmOption(String option) {
    jvmOptions.add(option);
    return this;
  }

  /**
   * Starts the nodes, and returns when all serve CQL and see each other.
   *
   * @throws ClusterException if they cannot start, in which case none is left running
   */
  public LocalCluster start() {
    boolean temporary = directory == null;
    if (detached && temporary) {
      throw new ClusterException("A detached cluster needs a directory.");
    }
    Jdk.find();
    LocalCluster cluster;
    try {
      ClusterLayout layout = layOut();
      layout.write();
      for (int node = 1; node <= nodes; node++) {
        NodeFiles.configure(layout, node, settings, allJvmOptions());
      }
      cluster = new LocalCluster(layout, launchMode(), temporary);
    } catch (IOException e) {
      throw new ClusterException("Cannot write the cluster's files", e);
    }
    if (temporary) {
      cluster.deleteOnExit();
    }
    try {
      cluster.start();
    } catch (ClusterException e) {
      cluster.close();
      throw e;
    }
    return cluster;
  }

  private LaunchMode launchMode() {
    if (detached) {
      return LaunchMode.DETACHED;
    }
    return scheduledApart ? LaunchMode.TIED_APART : LaunchMode.TIED;
  }

  private ClusterLayout layOut() throws IOException {
    Optional<ClusterLayout> saved =
        directory == null ? Optional.empty() : ClusterLayout.read(directory);
    saved.ifPresent(this::requireReusable);
    int chosen =
        port != 0 ? port : saved.map(ClusterLayout::port).orElseGet(() -> Ports.pick(nodes));
    for (int node = 1; node <= nodes; node++) {
      Ports.requireFree(node, chosen);
    }
    return new ClusterLayout(
        (directory == null ? Files.createTempDirectory("blindsum-cluster") : directory)
            .toAbsolutePath(),
        saved.map(ClusterLayout::id).orElseGet(() -> UUID.randomUUID().toString()),
        nodes,
        chosen);
  }

  private void requireReusable(ClusterLayout saved) {
    if (!new LocalCluster(saved, LaunchMode.DETACHED, false).running().isEmpty()) {
      throw new ClusterException(
          "The cluster in " + directory + " is running. Stop it, or choose another directory.");
    }
    // Nodes remember their tokens and their peers' ports.
    if (saved.nodes() != nodes || (nodes > 1 && port != 0 && port != saved.port())) {
      throw new ClusterException(
          "%s holds a cluster of %d on port %d. Delete it, or choose another directory."
              .formatted(directory, saved.nodes(), saved.port()));
    }
  }

  private List<String> allJvmOptions() {
    List<String> options = new ArrayList<>();
    options.add("-Xmx" + (heapMegabytes != 0 ? heapMegabytes : Math.max(384, 2048 / nodes)) + "m");
    options.add("-Dcassandra.ring_delay_ms=" + (nodes == 1 ? 1000 : 30_000));
    if (jvmOptions.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
      options.add(nodes == 1 ? "-XX:+UseParallelGC" : "-XX:+UseSerialGC");
    }
    if (nodes > 1) {
      options.add("-XX:TieredStopAtLevel=1"); // Several optimising compilers would starve them.
    }
    options.addAll(jvmOptions);
    return options;
  }

  private static int inRange(String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw new ClusterException(
          "%s must be from %d to %d, not %d.".formatted(what, least, most, value));
    }
    return value;
  }
}
