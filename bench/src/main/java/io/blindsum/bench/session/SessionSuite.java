package io.blindsum.bench.session;

import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import java.util.List;
import java.util.Map;

/** Reports every contest of {@link SessionRaces}, at each number of requests in flight. */
public final class SessionSuite implements Suite {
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
    return Map.of("rows", "1000", "rounds", "200", "warm-ups", "150", "in-flight", "128,8");
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    int rows = settings.integer("rows");
    List<Integer> levels = settings.list("in-flight").stream().map(Integer::valueOf).toList();
    try (BenchNode node = BenchNode.start(cluster -> cluster.jvmOption("-XX:+AlwaysPreTouch"));
        SessionRaces races = new SessionRaces(node, rows)) {
      report.progress("Warming up the client and the node");
      races.warmUp(settings.integer("warm-ups"));
      for (int inFlight : levels) {
        for (String contest : races.contests()) {
          Race.Results seconds = races.run(contest, inFlight, settings.integer("rounds"));
          String name = "in-flight-" + inFlight + "." + contest;
          report.figure(name + ".plain.per-second", rows / seconds.mean("plain"));
          report.figure(name + ".ratio", seconds.ratio("plain", "ours"));
          if (races.hasBlobs(contest)) {
            report.figure(name + ".blobs-ratio", seconds.ratio("plain", "blobs"));
          }
        }
      }
    }
  }
}
