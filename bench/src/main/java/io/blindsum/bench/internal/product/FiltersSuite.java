package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.bench.internal.product.PartTable.Partitioning;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Races filters on an encrypted column against reading all its rows through the same session. */
public final class FiltersSuite extends AbstractSuite {
  private static final String READ = "read-all";
  private static final int WARM_UPS = 2;

  /** The least {@code p_size} that passes each filter. Sizes run evenly from 1 to 50. */
  private static final Map<String, Integer> LEAST_SIZES =
      new TreeMap<>(Map.of("all", 1, "few", 50, "none", 51));

  public FiltersSuite() {
    super(
        "filters",
        "Filters on the client that pass no row, 2% or all, against reading every row",
        "rows=1000000 rounds=8 directory=",
        "rows=50000 rounds=5");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars(
            "time",
            "Filters by the rows that pass",
            "Time over that of reading all",
            "(?<x>.+)\\.time-over-read"));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    KeptTables kept = new KeptTables(settings);
    try (BenchNode node = kept.node()) {
      Keyring keyring = kept.keyring();
      Policy policy = Policy.parse(PartTable.POLICY);
      PartTable table;
      try (CqlSession loader = EncryptedSession.wrap(node.newSession(), policy, keyring)) {
        PartTable.createKeyspace(loader);
        table =
            PartTable.ensure(
                loader, "filtered", settings.positive("rows"), Partitioning.SIZES, report);
      }
      try (CqlSession session =
          EncryptedSession.wrap(TimedQueries.connect(node.address()), policy, keyring)) {
        Race.Results seconds = race(session, table, settings.positive("rounds"));
        report.figure("heap.megabytes", Runtime.getRuntime().maxMemory() >> 20);
        seconds.names().forEach(name -> report.figure(name + ".seconds", seconds.estimate(name)));
        LEAST_SIZES
            .keySet()
            .forEach(
                name -> report.figure(name + ".time-over-read", seconds.ratioEstimate(name, READ)));
      }
    }
  }

  private static Race.Results race(CqlSession session, PartTable table, int rounds)
      throws Exception {
    String select = "SELECT p_partkey, p_size" + table.from();
    PreparedStatement all = session.prepare(select);
    PreparedStatement some = session.prepare(select + " WHERE p_size >= ? ALLOW FILTERING");
    Race race =
        new Race(WARM_UPS, rounds)
            .timed(
                READ, () -> expect(sum(session.execute(all.bind()), 0), table.sum().longValue()));
    LEAST_SIZES.forEach(
        (name, least) -> {
          long expected = sum(session.execute(all.bind()), least);
          race.timed(name, () -> expect(sum(session.execute(some.bind(least)), 0), expected));
        });
    return race.run();
  }

  private static long sum(ResultSet rows, int leastSize) {
    long sum = 0;
    for (Row row : rows) {
      int size = row.getInt(1);
      sum += size >= leastSize ? size : 0;
    }
    return sum;
  }

  private static void expect(long actual, long expected) {
    if (actual != expected) {
      throw new BlindsumException(
          "The sizes add up to " + actual + " in place of " + expected + ".");
    }
  }
}
