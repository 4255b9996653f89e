package io.blindsum.bench.internal.product;

import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.core.BlindsumException;
import java.util.List;

/** Reports every contest of {@link SessionRaces}, at each number of requests in flight. */
public final class SessionSuite extends AbstractSuite {
  public SessionSuite() {
    super(
        "session",
        "Inserts and point reads through the encrypted session, against the plain session",
        "rows=1000 rounds=1500 warm-ups=200 in-flight=128",
        "rounds=60 warm-ups=80");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars(
            "ratios",
            "The encrypted session, with 128 requests in flight",
            "Its rate over the plain session's",
            "in-flight-128\\.(?<x>.+)\\.ratio"));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    int rows = settings.positive("rows");
    List<Integer> levels = settings.integers("in-flight");
    if (levels.stream().anyMatch(level -> level < 1)) {
      throw new BlindsumException("in-flight takes numbers from 1 up, such as 128,8.");
    }
    try (BenchNode node = settings.equipment().node();
        SessionRaces races = new SessionRaces(node, rows)) {
      report.progress("Warming up the client and the node");
      races.warmUp(settings.integer("warm-ups"));
      for (int inFlight : levels) {
        for (String contest : races.contests()) {
          Race.Results seconds = races.run(contest, inFlight, settings.positive("rounds"));
          String name = "in-flight-" + inFlight + "." + contest;
          report.figure(name + ".plain.per-second", seconds.rate(rows, "plain"));
          report.figure(name + ".ratio", seconds.ratioEstimate("plain", "ours"));
          if (races.hasBlobs(contest)) {
            report.figure(name + ".blobs-ratio", seconds.ratioEstimate("plain", "blobs"));
          }
        }
      }
    }
  }
}
