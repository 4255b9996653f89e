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
import java.util.Map;
import java.util.function.Function;

/**
 * Runs each workload through the plain session and through the encrypted one that wraps it, in many
 * short turns. Both therefore share connections, node and whatever else the machine is doing.
 */
public final class SessionSuite implements Suite {
  private static final String POLICY =
      """
      blindsum {
        plain-tables = ["bench.plain", "bench.passed"]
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
    return Map.of("rows", "2000", "rounds", "60", "warm-ups", "40", "in-flight", "128");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    try (BenchNode node = BenchNode.start();
        CqlSession plain = node.newSession();
        CqlSession encrypted =
            EncryptedSession.wrap(plain, Policy.parse(POLICY), Keyring.generate())) {
      plain.execute(
          "CREATE KEYSPACE bench WITH replication ="
              + " {'class': 'SimpleStrategy', 'replication_factor': 1}");
      Table control = new Table(plain, "bench.plain", settings);
      Table passed = new Table(encrypted, "bench.passed", settings);
      Table symmetria = new Table(encrypted, "bench.symmetria", settings);
      Table paillier = new Table(encrypted, "bench.paillier", settings);
      Comparison compare = new Comparison(settings, report, control);

      report.progress("Warming up the client and the node");
      paillier.insert();
      for (int i = 0; i < settings.integer("warm-ups"); i++) {
        for (Table table : new Table[] {control, passed, symmetria}) {
          table.insert();
          table.read();
        }
      }
      compare.run("insert.symmetria", symmetria, table -> table::insert);
      compare.run("insert.plain-table", passed, table -> table::insert);
      compare.run("read.symmetria", symmetria, table -> table::read);
      compare.run("read.paillier", paillier, table -> table::read);
      compare.run("read.plain-table", passed, table -> table::read);
      compare.run("new-text.plain-table", passed, table -> table::insertAsNewTexts);
    }
  }

  private record Comparison(Settings settings, Report report, Table control) {
    void run(String name, Table ours, Function<Table, Race.Turn> workload) throws Exception {
      Race.Results seconds =
          new Race(settings.integer("warm-ups") / 2, settings.integer("rounds"))
              .timed("plain", workload.apply(control))
              .timed("ours", workload.apply(ours))
              .run();
      double rows = settings.integer("rows");
      report.figure(name + ".plain.per-second", rows / seconds.mean("plain"));
      report.figure(name + ".per-second", rows / seconds.mean("ours"));
      report.figure(name + ".ratio", seconds.ratio("plain", "ours"));
    }
  }
}
