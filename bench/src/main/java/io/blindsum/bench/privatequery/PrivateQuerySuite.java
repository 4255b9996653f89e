package io.blindsum.bench.privatequery;

import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.Analyst;
import io.blindsum.privatequery.Answer;
import io.blindsum.privatequery.Provider;
import io.blindsum.privatequery.Route;
import io.blindsum.privatequery.internal.party.Planner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Times Q1 and Q6 from SQL text to decrypted rows, across HTTP on loopback, with both parties in
 * this JVM. Every answer is compared with the plain one.
 */
public final class PrivateQuerySuite implements Suite {
  private static final Map<String, String> QUERIES =
      new TreeMap<>(Map.of("q1", LineItems.Q1, "q6", LineItems.Q6));

  /** A query's median time on a table. */
  private record Timing(int rows, double seconds) {}

  @Override
  public String name() {
    return "private-query";
  }

  @Override
  public String description() {
    return "TPC-H Q1 and Q6 with hidden filters: the planner against the published protocol";
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "rows", "1000000", "repeats", "15", "published-rows", "16384", "published-repeats", "3");
  }

  @Override
  public void run(Settings settings, Report report) throws IOException {
    if (settings.integer("rows") < 1
        || settings.integer("repeats") < 1
        || settings.integer("published-repeats") < 1) {
      throw new BlindsumException("rows, repeats and published-repeats must be at least 1.");
    }
    Map<String, Timing> planner =
        measure(
            "planner", Route.AUTO, settings.integer("rows"), settings.integer("repeats"), report);
    reportPeakMemory(report);
    if (settings.integer("published-rows") < 1) {
      return;
    }
    Map<String, Timing> published =
        measure(
            "published",
            Route.PUBLISHED,
            settings.integer("published-rows"),
            settings.integer("published-repeats"),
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
    LineItems items = new LineItems(rows);
    report.figure(side + ".table.rows", items.table().rows());
    report.figure(side + ".table.seconds", secondsSince(start));
    Map<String, Timing> timings = new TreeMap<>();
    try (Provider provider = Provider.builder().withTable(items.table()).start();
        Analyst analyst = Analyst.builder(provider.uri()).build()) {
      start = System.nanoTime();
      Route taken = analyst.ask("SELECT count(*) FROM lineitem", route).route();
      report.figure(side + ".first_contact.seconds", secondsSince(start));
      report.figure(side + ".keys.bytes", Planner.parameters(taken).keyBytes());
      QUERIES.forEach(
          (name, sql) -> {
            report.progress(name + ": " + analyst.explain(sql, route).lines().toList().get(0));
            // Only the planner prepares a table for a shape, and does so on its first query.
            int preparing = route == Route.AUTO ? 1 : 0;
            double[] seconds = new double[preparing + repeats];
            List<Answer> answers = new ArrayList<>();
            for (int run = 0; run < seconds.length; run++) {
              long asked = System.nanoTime();
              answers.add(analyst.ask(sql, route));
              seconds[run] = secondsSince(asked);
            }
            if (!answers.stream().allMatch(one -> one.rows().equals(items.plainAnswer(sql)))) {
              throw new BlindsumException(name + " by the " + side + " route is wrong.");
            }
            report.progress(name + " begins with " + answers.get(0).rows().get(0));
            String prefix = name + "." + side;
            if (preparing > 0) {
              report.figure(prefix + ".preparing_query.seconds", seconds[0]);
            }
            Arrays.sort(seconds, preparing, seconds.length);
            Timing timing = new Timing(items.table().rows(), seconds[preparing + repeats / 2]);
            timings.put(name, timing);
            report.figure(prefix + ".seconds", timing.seconds());
            report.figure(prefix + ".request.bytes", answers.get(0).requestBytes());
            report.figure(prefix + ".response.bytes", answers.get(0).responseBytes());
          });
    }
    return timings;
  }

  /** The most that this process has had resident so far: heap, native memory and the JVM. */
  private static void reportPeakMemory(Report report) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith("VmHWM:")) {
        report.figure(
            "planner.peak_memory.mebibytes", Long.parseLong(line.replaceAll("\\D", "")) / 1024);
      }
    }
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
