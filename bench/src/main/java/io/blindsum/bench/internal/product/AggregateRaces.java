package io.blindsum.bench.internal.product;

import static com.datastax.oss.driver.api.core.metrics.DefaultSessionMetric.BYTES_RECEIVED;
import static io.blindsum.policy.Aggregation.CLIENT;
import static io.blindsum.policy.Aggregation.SERVER;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.internal.product.PartTable.Partitioning;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The suite's races. Each loads the tables that it needs, and reports times and traffic. */
record AggregateRaces(CqlSession loader, TimedQueries queries, int rounds, Report report) {
  private static final int WARM_UPS = 2;

  void ofSize(String name, int rows, List<String> modes) throws Exception {
    if (!modes.contains("client") && !modes.contains("server")) {
      return;
    }
    PartTable ours = PartTable.ensure(loader, name, rows, Partitioning.SIZES, report);
    PartTable twin = PartTable.ensure(loader, "plain_" + name, rows, Partitioning.SIZES, report);
    PartTable aes =
        PartTable.ensure(loader, "aes_" + name, rows, Partitioning.SIZES_UNDER_AES, report);
    PartTable boundAes =
        PartTable.ensure(
            loader, "aes_bound_" + name, rows, Partitioning.SIZES_UNDER_BOUND_AES, report);
    Map<String, Race.Turn> turns = new LinkedHashMap<>();
    turns.put("native", () -> queries.nativeSum(twin, 1));
    turns.put("native-parallel", () -> queries.nativeSum(twin, 4));
    turns.put("aes-gcm", () -> queries.aesSum(aes));
    turns.put("aes-gcm-bound", () -> queries.aesSum(boundAes));
    if (modes.contains("client")) {
      turns.put("client", () -> queries.sumCountAndMean(ours, CLIENT));
      turns.put("count", () -> queries.count(ours));
    }
    if (modes.contains("server")) {
      turns.put("server", () -> queries.sumCountAndMean(ours, SERVER));
    }
    Race.Results seconds = run("sum." + rows, rows, turns);
    for (String mode : List.of("client", "server")) {
      for (String rival : List.of("native", "native-parallel", "aes-gcm", "aes-gcm-bound")) {
        if (modes.contains(mode)) {
          report.figure(
              "sum." + rows + "." + mode + ".time-over-" + rival,
              seconds.ratioEstimate(mode, rival));
        }
      }
    }
  }

  /** Server mode against the least that a user-defined aggregate can cost. */
  void againstNothing(int rows) throws Exception {
    PartTable table = PartTable.ensure(loader, "medium", rows, Partitioning.SIZES, report);
    Map<String, Race.Turn> turns = new LinkedHashMap<>();
    turns.put("serial", () -> queries.nothing(table, 1));
    turns.put("parallel", () -> queries.nothing(table, 4));
    turns.put("server", () -> queries.sumCountAndMean(table, SERVER));
    Race.Results seconds = run("nothing", rows, turns);
    String faster = seconds.ratio("serial", "parallel") < 1 ? "serial" : "parallel";
    report.figure("nothing.server.time-over-nothing", seconds.ratioEstimate("server", faster));
  }

  void ofModes(String prefix, String name, int rows, Partitioning shape) throws Exception {
    PartTable table = PartTable.ensure(loader, name, rows, shape, report);
    Map<String, Race.Turn> turns = new LinkedHashMap<>();
    turns.put("client", () -> queries.sumCountAndMean(table, CLIENT));
    turns.put("server", () -> queries.sumCountAndMean(table, SERVER));
    run(prefix, rows, turns);
  }

  private Race.Results run(String prefix, int rows, Map<String, Race.Turn> turns) throws Exception {
    Race race = new Race(WARM_UPS, rounds);
    Map<String, Long> bytes = new HashMap<>();
    turns.forEach(
        (name, turn) ->
            race.timed(
                name,
                () -> {
                  long before = queries.total(BYTES_RECEIVED);
                  turn.run();
                  bytes.put(name, queries.total(BYTES_RECEIVED) - before);
                }));
    Race.Results seconds = race.run();
    for (String name : seconds.names()) {
      report.figure(prefix + "." + name + ".seconds", seconds.estimate(name));
      report.figure(
          prefix + "." + name + ".bytes-per-row", (double) bytes.getOrDefault(name, 0L) / rows);
    }
    return seconds;
  }
}
