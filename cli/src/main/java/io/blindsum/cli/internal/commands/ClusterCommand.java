package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.internal.ContactPoint;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.cluster.LocalClusterBuilder;
import io.blindsum.core.BlindsumException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum cluster}: local nodes that outlive the command. */
@Command(
    name = "cluster",
    description = {
      "Start, stop or show local Cassandra nodes.",
      "'start' returns when the nodes serve CQL. 'stop' keeps their data."
    },
    footer = {
      "%nExamples:",
      "  blindsum cluster start --nodes 3",
      "  blindsum cluster stop --node 2"
    })
public final class ClusterCommand extends AbstractCommand {
  enum Action {
    START,
    STOP,
    STATUS
  }

  @Parameters(paramLabel = "start|stop|status", description = "What to do.")
  private Action action = Action.STATUS;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "The nodes' data and logs. Default: ~/.local/state/blindsum/cluster.")
  private Path directory = defaultDirectory();

  @Option(names = "--nodes", paramLabel = "N", description = "From 1 to 10. Default: 1.")
  private @Nullable Integer nodes;

  @Option(names = "--port", paramLabel = "P", description = "The CQL port. Default: 9042.")
  private @Nullable Integer port;

  @Option(names = "--no-udf", description = "Switch user-defined functions off.")
  private boolean withoutUdfs;

  @Option(names = "--heap", paramLabel = "MB", description = "Each node's heap.")
  private @Nullable Integer heap;

  @Option(names = "--node", paramLabel = "K", description = "Act on node K alone.")
  private @Nullable Integer node;

  @Override
  protected void run() {
    requireWithin("--nodes", nodes, 1, LocalClusterBuilder.MAX_NODES);
    requireWithin("--node", node, 1, LocalClusterBuilder.MAX_NODES);
    requireWithin("--port", port, 1, 65_535);
    requireWithin("--heap", heap, 256, 1 << 20);
    status =
        switch (action) {
          case START -> start();
          case STOP -> stop();
          case STATUS -> show(existing());
        };
  }

  private int start() {
    Optional<LocalCluster> saved = LocalCluster.find(directory);
    if (node == null && !saved.map(ClusterCommand::isRunning).orElse(false)) {
      return show(startAfresh(saved));
    }
    LocalCluster cluster = existing();
    requireUnchanged(cluster);
    if (node == null) {
      cluster.start();
    } else {
      cluster.start(node);
    }
    return show(cluster);
  }

  private LocalCluster startAfresh(Optional<LocalCluster> saved) {
    int savedPort =
        saved.map(old -> old.contactPoint().getPort()).orElse(ContactPoint.DEFAULT_PORT);
    LocalClusterBuilder builder =
        LocalCluster.builder()
            .directory(directory)
            .detached()
            .nodes(nodes != null ? nodes : saved.map(LocalCluster::size).orElse(1))
            .port(port != null ? port : savedPort);
    if (withoutUdfs) {
      builder.withoutUdfs();
    }
    if (heap != null) {
      builder.heapMegabytes(heap);
    }
    streams.err().println("Starting Cassandra in " + directory);
    return builder.start();
  }

  private void requireUnchanged(LocalCluster cluster) {
    if ((nodes != null && nodes != cluster.size())
        || (port != null && port != cluster.contactPoint().getPort())
        || (withoutUdfs && cluster.hasUdfs())
        || heap != null) {
      throw new BlindsumException(
          "The cluster in %s has other settings. Stop all of it first, or choose another --dir."
              .formatted(directory));
    }
  }

  private int stop() {
    if (node != null) {
      existing().stop(node);
      streams.err().println("Node " + node + " is stopped.");
    } else if (LocalCluster.find(directory).isPresent()) {
      existing().stop();
      streams.err().println("The cluster is stopped. Its data stays in " + directory);
    } else {
      streams.err().println("There is no cluster in " + directory + ", so nothing was stopped.");
    }
    return ExitStatus.DONE;
  }

  /** Prints a line for each node concerned, and fails unless all of those are up. */
  private int show(LocalCluster cluster) {
    int status = ExitStatus.DONE;
    int last = node == null ? cluster.size() : node;
    for (int number = node == null ? 1 : node; number <= last; number++) {
      InetSocketAddress address = cluster.address(number);
      boolean serving = cluster.isServing(number);
      String state =
          cluster
              .process(number)
              .map(process -> (serving ? "up" : "starting") + "  pid " + process.pid())
              .orElse("down");
      streams
          .out()
          .printf(
              "node %s  %s:%s  %s%n", number, address.getHostString(), address.getPort(), state);
      status = serving ? status : ExitStatus.FAILED;
    }
    return status;
  }

  private LocalCluster existing() {
    return LocalCluster.find(directory)
        .orElseThrow(() -> new BlindsumException("There is no cluster in " + directory + "."));
  }

  private void requireWithin(String option, @Nullable Integer value, int least, int most) {
    if (value != null && (value < least || value > most)) {
      throw streams.usageError(option + " must be from " + least + " to " + most + ".");
    }
  }

  private static boolean isRunning(LocalCluster cluster) {
    return IntStream.rangeClosed(1, cluster.size())
        .anyMatch(number -> cluster.process(number).isPresent());
  }

  private static Path defaultDirectory() {
    String state = System.getenv("XDG_STATE_HOME");
    return state == null || state.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".local/state/blindsum/cluster")
        : Path.of(state, "blindsum/cluster");
  }
}
