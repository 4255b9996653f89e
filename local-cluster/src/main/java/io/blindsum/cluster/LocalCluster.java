package io.blindsum.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One to ten Cassandra nodes on 127.0.0.1 and upwards, each a JVM with a classpath of its own.
 *
 * <p>Unless they are {@linkplain LocalClusterBuilder#detached detached}, the nodes end with this
 * JVM, even when it is killed. Nodes are numbered from 1. Failures are {@link ClusterException}s.
 * Thread-safe.
 */
public final class LocalCluster implements AutoCloseable {
  /** The data centre of every local node. */
  public static final String DATACENTER = "datacenter1";

  private static final Duration START_LIMIT = Duration.ofMinutes(6);

  private final ClusterLayout layout;
  private final LaunchMode launchMode;
  private final boolean temporary;
  private final List<NodeProcess> processes;

  LocalCluster(ClusterLayout layout, LaunchMode launchMode, boolean temporary) {
    this.layout = layout;
    this.launchMode = launchMode;
    this.temporary = temporary;
    this.processes = numbers().stream().map(node -> new NodeProcess(layout, node)).toList();
  }

  /** Returns a builder of one node with UDFs, on a free port, in a temporary directory. */
  public static LocalClusterBuilder builder() {
    return new LocalClusterBuilder();
  }

  /** Returns the cluster kept in a directory, running or not. Nodes it starts are detached. */
  public static Optional<LocalCluster> find(Path directory) {
    return ClusterLayout.read(directory)
        .map(saved -> new LocalCluster(saved, LaunchMode.DETACHED, false));
  }

  /** The number of nodes, running or not. */
  public int size() {
    return layout.nodes();
  }

  /** The directory with the nodes' settings, logs and data. */
  public Path directory() {
    return layout.directory();
  }

  /** Whether the nodes are set to run user-defined functions. */
  public boolean hasUdfs() {
    return node(1).hasUdfs();
  }

  /** Where the first node serves CQL. */
  public InetSocketAddress contactPoint() {
    return address(1);
  }

  /** Where a node serves CQL. */
  public InetSocketAddress address(int node) {
    return new InetSocketAddress(Ports.clientHost(checked(node)), layout.port());
  }

  /** A node's JVM, or nothing if it is not running. */
  public Optional<ProcessHandle> process(int node) {
    return node(node).find();
  }

  /** Whether a node runs and has finished starting. */
  public boolean isServing(int node) {
    return process(node).isPresent() && node(node).sees(node);
  }

  /** The log of a node's latest run. */
  public Path log(int node) {
    return node(node).log();
  }

  /** Starts the stopped nodes, and returns when all serve CQL and see each other. */
  public void start() {
    startNodes(numbers());
  }

  /** Starts a node if it is stopped, and returns when it and the running nodes see each other. */
  public void start(int node) {
    startNodes(List.of(checked(node)));
  }

  /** Shuts every node down in good order, and keeps the data. */
  public void stop() {
    endNodes(numbers(), false);
  }

  /** Shuts a node down in good order, and returns when it has ended. */
  public void stop(int node) {
    endNodes(List.of(checked(node)), false);
  }

  /** Ends a node with SIGKILL, and returns when it has ended. */
  public void kill(int node) {
    endNodes(List.of(checked(node)), true);
  }

  /** Ends every node. A temporary directory is deleted, and any other is kept. */
  @Override
  public synchronized void close() {
    endNodes(numbers(), temporary);
    if (temporary && Files.exists(directory())) {
      try (Stream<Path> paths = Files.walk(directory())) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      } catch (IOException | UncheckedIOException e) {
        throw new ClusterException("Cannot delete " + directory(), e);
      }
    }
  }

  /** Kills first, which makes a start in progress give up and let go of the lock. */
  void deleteOnExit() {
    Runnable cleanUp =
        () -> {
          processes.forEach(process -> process.signal(true));
          close();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(cleanUp, "local-cluster-clean-up"));
  }

  List<Integer> running() {
    return numbers().stream().filter(node -> process(node).isPresent()).toList();
  }

  private synchronized void startNodes(List<Integer> wanted) {
    List<Integer> running = running();
    List<Integer> stopped = wanted.stream().filter(node -> !running.contains(node)).toList();
    List<Integer> expected = Stream.concat(running.stream(), stopped.stream()).toList();
    Path java = Jdk.find();
    stopped.forEach(node -> Ports.requireFree(node, layout.port()));
    try {
      stopped.forEach(node -> node(node).launch(java, launchMode));
      if (!Polling.until(START_LIMIT, () -> seeEachOther(expected))) {
        throw new ClusterException(
            "Cassandra was not ready after " + START_LIMIT.toMinutes() + " minutes." + logHint(1));
      }
    } catch (ClusterException e) {
      stopped.forEach(node -> node(node).signal(true));
      stopped.forEach(node -> node(node).awaitExit());
      throw e;
    }
  }

  private boolean seeEachOther(List<Integer> nodes) {
    boolean ready = true;
    for (int node : nodes) {
      if (process(node).isEmpty()) {
        throw new ClusterException(
            "Node " + node + " ended while starting: " + node(node).exitReason() + logHint(node));
      }
      ready = ready && nodes.stream().allMatch(node(node)::sees);
    }
    return ready;
  }

  private String logHint(int node) {
    return temporary ? "" : " See " + log(node);
  }

  private synchronized void endNodes(List<Integer> nodes, boolean forcibly) {
    List<Integer> running = running().stream().filter(nodes::contains).toList();
    running.forEach(node -> node(node).signal(forcibly));
    running.forEach(node -> node(node).awaitExit());
  }

  private List<Integer> numbers() {
    return IntStream.rangeClosed(1, layout.nodes()).boxed().toList();
  }

  private NodeProcess node(int node) {
    return processes.get(checked(node) - 1);
  }

  private int checked(int node) {
    if (node < 1 || node > size()) {
      throw new ClusterException("There is no node " + node + ": the cluster has " + size() + ".");
    }
    return node;
  }
}
