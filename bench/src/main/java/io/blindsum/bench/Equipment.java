package io.blindsum.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the suites of a run share. Nothing is started until it is asked for. Not thread-safe. */
public final class Equipment implements AutoCloseable {
  private final @Nullable Path data;
  private final boolean nodeApart;
  private final PrintWriter err;
  private @Nullable BenchNode node;

  Equipment(@Nullable Path data, boolean nodeApart, PrintWriter err) {
    this.nodeApart = nodeApart;
    this.data = data;
    this.err = err;
  }

  /** The folder of real data sets, if the user named one. */
  public Optional<Path> data() {
    return Optional.ofNullable(data);
  }

  boolean isNodeApart() {
    return nodeApart;
  }

  /** Lends the run's node. Closing the loan drops every keyspace, and leaves the node warm. */
  public BenchNode node() {
    if (node == null) {
      err.println("bench: Starting a Cassandra node");
      node = BenchNode.start(builder -> builder.scheduledApart(nodeApart));
    }
    return node.lend();
  }

  /** Starts a further node, whose data stays in a directory. The caller closes it. */
  public BenchNode nodeIn(Path directory) {
    return BenchNode.start(builder -> builder.scheduledApart(nodeApart).directory(directory));
  }

  /**
   * The {@code bin} folder of a Python environment, which is installed on first use.
   *
   * @param tool {@code cqlsh}, {@code heu} or {@code phe}
   * @throws IOException if it cannot be installed
   */
  public Path python(String tool) throws IOException, InterruptedException {
    return PythonEnvironments.binOf(tool, err);
  }

  @Override
  public void close() {
    if (node != null) {
      node.close();
    }
  }
}
