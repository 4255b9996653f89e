package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Races a Symmetria table through {@code blindsum proxy} against a plain twin through a relay that
 * only copies bytes. Each is a process of its own, and the client is the plain driver.
 */
public final class ProxySuite extends AbstractSuite {
  private static final String POLICY =
      """
    blindsum.plain-tables = ["proxied.passed"]
    blindsum.tables."proxied.symmetria" { amount { type = bigint } }
    """;

  public ProxySuite() {
    super(
        "proxy",
        "Inserts and point reads through the proxy, against a bare TCP relay",
        "rows=1000 rounds=1000 warm-ups=500 in-flight=128 connections=1000",
        "rounds=60 warm-ups=150");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    String launcher = System.getProperty("blindsum.launcher");
    if (launcher == null) {
      report.note(
          "The proxy was not measured: it is started by the blindsum script, and this run was not.");
      return;
    }
    Path folder = Files.createTempDirectory("blindsum-bench");
    try (BenchNode node = settings.equipment().node();
        ListeningProcess proxy = startProxy(launcher, folder, node);
        ListeningProcess relay = startRelay(node)) {
      race(proxy, relay, settings, report);
      holdConnections(proxy, settings.positive("connections"), report);
    } finally {
      Programs.deleteFolder(folder);
    }
  }

  private static ListeningProcess startProxy(String launcher, Path folder, BenchNode node)
      throws IOException, InterruptedException {
    Path passphrase = Files.writeString(folder.resolve("passphrase"), UUID.randomUUID().toString());
    Programs.output(
        new ProcessBuilder(launcher, "keygen", "--passphrase-file=" + passphrase)
            .directory(folder.toFile()));
    Files.writeString(folder.resolve("blindsum.conf"), POLICY, StandardOpenOption.APPEND);
    ProcessBuilder proxy =
        new ProcessBuilder(
                launcher,
                "proxy",
                "--listen=127.0.0.1:0",
                "--allow-anonymous",
                "--contact=" + node.contact())
            .directory(folder.toFile());
    // Those options are for the benchmark's own JVM.
    proxy.environment().remove("BLINDSUM_JAVA_OPTS");
    return ListeningProcess.start(proxy);
  }

  private static ListeningProcess startRelay(BenchNode node) throws IOException {
    List<String> command = Programs.java(ThrottledRelay.class);
    command.add(Integer.toString(node.address().getPort()));
    return ListeningProcess.start(new ProcessBuilder(command));
  }

  private static void race(
      ListeningProcess proxy, ListeningProcess relay, Settings settings, Report report)
      throws Exception {
    int rows = settings.positive("rows");
    int inFlight = settings.positive("in-flight");
    try (CqlSession proxied = proxy.newSession(1);
        CqlSession relayed = relay.newSession(1)) {
      relayed.execute(
          "CREATE KEYSPACE proxied WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      WorkloadTable twin = new WorkloadTable(relayed, "proxied.twin", 0, rows);
      Map<String, WorkloadTable> tables = new LinkedHashMap<>();
      tables.put("symmetria", new WorkloadTable(proxied, "proxied.symmetria", 0, rows));
      tables.put("plain-table", new WorkloadTable(proxied, "proxied.passed", 0, rows));
      tables.put("relay", twin);
      if (!relayed
          .execute("SELECT amount FROM proxied.symmetria LIMIT 1")
          .getColumnDefinitions()
          .get(0)
          .getType()
          .equals(DataTypes.BLOB)) {
        throw new BlindsumException("The proxy did not encrypt the table.");
      }
      report.progress("Warming up the client, the proxy and the node");
      for (int i = 0; i < settings.integer("warm-ups"); i++) {
        for (WorkloadTable table : tables.values()) {
          table.insert(inFlight);
          table.read(inFlight);
        }
      }
      Race inserts = new Race(0, settings.positive("rounds"));
      Race reads = new Race(0, settings.positive("rounds"));
      tables.forEach(
          (name, table) -> {
            inserts.timed(name, () -> table.insert(inFlight));
            reads.timed(name, () -> table.read(inFlight));
          });
      report("insert", inserts.run(), rows, report);
      report("read", reads.run(), rows, report);
    }
  }

  private static void report(String workload, Race.Results seconds, int rows, Report report) {
    report.figure(workload + ".relay.per-second", seconds.rate(rows, "relay"));
    report.figure(workload + ".symmetria.ratio", seconds.ratioEstimate("relay", "symmetria"));
    report.figure(workload + ".plain-table.ratio", seconds.ratioEstimate("relay", "plain-table"));
  }

  /** Keeps a request in flight for each connection. The peak includes the races. */
  private static void holdConnections(ListeningProcess proxy, int connections, Report report)
      throws IOException, InterruptedException {
    try (CqlSession session = proxy.newSession(connections)) {
      session.execute("DROP TABLE proxied.symmetria");
      WorkloadTable table = new WorkloadTable(session, "proxied.symmetria", 0, 2 * connections);
      for (int turn = 0; turn < 50; turn++) {
        table.insert(connections);
        table.read(connections);
      }
      report.figure(
          "connections.open",
          session.getMetadata().getNodes().values().stream()
              .mapToLong(Node::getOpenConnections)
              .sum());
      report.figure(
          "connections.peak-memory.mebibytes", Programs.peakMebibytes(proxy.process().toHandle()));
    }
  }
}
