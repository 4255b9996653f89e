package io.blindsum.bench;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.cli.internal.DriverSessions;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.cluster.LocalClusterBuilder;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A node fit for measuring: a fixed 4 GB heap, the optimising compiler, Cassandra's own time-outs,
 * and a share of the cores such as a service has. Closing it deletes its data. Thread-safe.
 */
public final class BenchNode implements AutoCloseable {
  private final LocalCluster cluster;
  private final boolean lent;

  private BenchNode(LocalCluster cluster, boolean lent) {
    this.cluster = cluster;
    this.lent = lent;
  }

  /** Starts the node, with these changes to its settings. */
  public static BenchNode start(UnaryOperator<LocalClusterBuilder> changes) {
    LocalClusterBuilder builder =
        LocalCluster.builder()
            .scheduledApart(true)
            .heapMegabytes(4096)
            .jvmOption("-Xms4g")
            .jvmOption("-XX:+AlwaysPreTouch")
            .setting("auto_snapshot", "false");
    return new BenchNode(changes.apply(builder).start(), false);
  }

  /** The same node, except that closing it only drops the keyspaces. */
  BenchNode lend() {
    return new BenchNode(cluster, true);
  }

  /** Where the node serves CQL. */
  public InetSocketAddress address() {
    return cluster.contactPoint();
  }

  /** The address as {@code --contact} takes it. */
  public String contact() {
    return address().getHostString() + ":" + address().getPort();
  }

  /** Opens a plain session with the command line's settings. The caller closes it. */
  public CqlSession newSession() {
    return DriverSessions.open(null, List.of(contact()));
  }

  @Override
  public void close() {
    if (!lent) {
      cluster.close();
      return;
    }
    try (CqlSession session = newSession()) {
      for (Row row : session.execute("SELECT keyspace_name FROM system_schema.keyspaces").all()) {
        String keyspace = String.valueOf(row.getString(0));
        if (!keyspace.startsWith("system")) {
          session.execute("DROP KEYSPACE " + keyspace);
        }
      }
    }
  }
}
