package io.blindsum.bench.session;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.util.List;
import java.util.Map;

/**
 * Runs each workload through the plain session and through the encrypted one that wraps it, in many
 * short turns. Both therefore share connections, node and whatever else the machine is doing.
 */
public final class SessionSuite implements Suite {
  private static final String POLICY =
      """
      blindsum {
        plain-tables = ["bench.passed"]
        tables."bench.symmetria" { amount { type = bigint } }
        tables."bench.paillier" { amount { type = bigint, scheme = paillier } }
      }
      """;

  @Override
  public String name() {
    return "session";
  }

  @Override
  public String description() {
    return "Inserts and point reads through the encrypted session, against the plain session";
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of("rows", "1000", "rounds", "400", "warm-ups", "200", "in-flight", "128");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    try (BenchNode node = BenchNode.start(cluster -> cluster.jvmOption("-XX:+AlwaysPreTouch"));
        CqlSession plain = node.newSession();
        CqlSession encrypted =
            EncryptedSession.wrap(plain, Policy.parse(POLICY), Keyring.generate())) {
      plain.execute(
          "CREATE KEYSPACE bench WITH replication ="
              + " {'class': 'SimpleStrategy', 'replication_factor': 1}");
      Comparison compare = new Comparison(settings, report, plain, encrypted);
      Pair symmetria = compare.tables("symmetria");
      Pair paillier = compare.tables("paillier");
      Pair passed = compare.tables("passed");

      report.progress("Warming up the client and the node");
      paillier.both(Table::insert);
      for (int i = 0; i < settings.integer("warm-ups"); i++) {
        for (Pair pair : List.of(symmetria, passed)) {
          pair.both(Table::insert);
          pair.both(Table::read);
        }
        paillier.both(Table::read);
        passed.both(Table::insertAsNewTexts);
      }
      compare.run("insert.symmetria", symmetria, Table::insert);
      compare.run("read.symmetria", symmetria, Table::read);
      compare.run("read.paillier", paillier, Table::read);
      compare.run("insert.plain-table", passed, Table::insert);
      compare.run("read.plain-table", passed, Table::read);
      compare.run("new-text.plain-table", passed, Table::insertAsNewTexts);
    }
  }

  private interface Workload {
    void runOn(Table table) throws InterruptedException;
  }

  /** A table of the encrypted session's, and a plain twin that gets the same statements. */
  private record Pair(Table ours, Table twin) {
    void both(Workload workload) throws InterruptedException {
      workload.runOn(ours);
      workload.runOn(twin);
    }
  }

  private record Comparison(
      Settings settings, Report report, CqlSession plain, CqlSession encrypted) {
    Pair tables(String name) {
      return new Pair(
          new Table(encrypted, "bench." + name, settings),
          new Table(plain, "bench." + name + "_twin", settings));
    }

    void run(String name, Pair pair, Workload workload) throws Exception {
      Race.Results seconds =
          new Race(settings.integer("warm-ups") / 10, settings.integer("rounds"))
              .timed("plain", () -> workload.runOn(pair.twin()))
              .timed("ours", () -> workload.runOn(pair.ours()))
              .run();
      double rows = settings.integer("rows");
      report.figure(name + ".plain.per-second", rows / seconds.mean("plain"));
      report.figure(name + ".per-second", rows / seconds.mean("ours"));
      report.figure(name + ".ratio", seconds.ratio("plain", "ours"));
    }
  }
}
