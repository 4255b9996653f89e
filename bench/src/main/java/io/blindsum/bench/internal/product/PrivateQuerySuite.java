package io.blindsum.bench.internal.product;

import io.blindsum.bench.Estimate;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.privatequery.Answer;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.route.Route;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Times Q1 and Q6 from SQL text to decrypted rows, across HTTP on loopback, with both parties in
 * this JVM. Every answer is compared with the plain one.
 */
public final class PrivateQuerySuite extends AbstractSuite {
  private static final Map<String, String> QUERIES =
      new TreeMap<>(Map.of("q1", LineItemTable.Q1, "q6", LineItemTable.Q6));

  /** A query's median time on a table. */
  private record Timing(int rows, double seconds) {}

  public PrivateQuerySuite() {
    super(
        "private-query",
        "TPC-H Q1 and Q6 with hidden filters: the planner against the published protocol",
        "rows=1000000 repeats=15 published-rows=16384 published-repeats=3",
        "published-repeats=2");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.dots(
            "speed",
            "Private TPC-H queries",
            "Rows a second",
            "(?<x>q\\d)\\.(?<series>\\w+)\\.rows_per_second"));
  }

  @Override
  public void run(Settings settings, Report report) throws IOException {
    int publishedRepeats = settings.positive("published-repeats");
    Map<String, Timing> planner =
        measure(
            "planner", Route.AUTO, settings.positive("rows"), settings.positive("repeats"), report);
    report.figure("planner.peak_memory.mebibytes", Programs.peakMebibytes(ProcessHandle.current()));
    if (settings.integer("published-rows") < 1) {
      return;
    }
    Map<String, Timing> published =
        measure(
            "published",
            Route.PUBLISHED,
            settings.integer("published-rows"),
            publishedRepeats,
            report);
    planner.forEach(
        (query, ours) -> {
          Timing theirs = Objects.requireNonNull(published.get(query));
          double quicker = theirs.seconds() / ours.seconds();
          report.figure(query + ".published_over_planner.time_ratio", quicker);
          report.figure(
              query + ".planner_over_published.rows_per_second_ratio",
              quicker * ours.rows() / theirs.rows());
        });
  }

  private static Map<String, Timing> measure(
      String side, Route route, int rows, int repeats, Report report) {
    long start = System.nanoTime();
    LineItemTable items = new LineItemTable(rows);
    report.figure(side + ".table.rows", items.table().rows());
    report.figure(side + ".table.seconds", secondsSince(start));
    Map<String, Timing> timings = new TreeMap<>();
    try (LoopbackProvider parties = new LoopbackProvider(items, route)) {
      start = System.nanoTime();
      Route taken = parties.meet();
      report.figure(side + ".first_contact.seconds", secondsSince(start));
      report.figure(side + ".keys.bytes", RoutePlanner.parameters(taken).keyBytes());
      QUERIES.forEach(
          (name, sql) -> {
            report.progress(name + ": " + parties.plan(sql));
            String prefix = name + "." + side;
            // Only the planner prepares a table for a shape, and does so on its first query.
            if (route == Route.AUTO) {
              report.figure(prefix + ".preparing_query.seconds", parties.ask(sql).seconds());
            }
            List<LoopbackProvider.Timed> runs =
                Stream.generate(() -> parties.ask(sql)).limit(repeats).toList();
            double[] seconds = runs.stream().mapToDouble(LoopbackProvider.Timed::seconds).toArray();
            Answer answer = runs.get(0).answer();
            report.progress(name + " begins with " + answer.rows().get(0));
            Timing timing = new Timing(items.table().rows(), StatUtils.percentile(seconds, 50));
            timings.put(name, timing);
            report.figure(prefix + ".seconds", Estimate.mean(seconds));
            report.figure(prefix + ".median.seconds", timing.seconds());
            report.figure(
                prefix + ".rows_per_second", Estimate.mean(seconds).inverse().times(timing.rows()));
            report.figure(prefix + ".request.bytes", answer.requestBytes());
            report.figure(prefix + ".response.bytes", answer.responseBytes());
          });
    }
    return timings;
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
