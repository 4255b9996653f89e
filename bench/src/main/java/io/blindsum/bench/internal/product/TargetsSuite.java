package io.blindsum.bench.internal.product;

import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Estimate;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import io.blindsum.bench.internal.ciphers.CellSpeed;
import io.blindsum.bench.internal.ciphers.PaillierRace;
import io.blindsum.core.BlindsumException;
import java.math.BigDecimal;
import java.util.List;

/**
 * Measures each target with the race that its own suite uses. A miss is reported, and no failure.
 */
public final class TargetsSuite extends AbstractSuite {
  private static final String HEU = "heu";
  private static final int SESSION_ROWS = 1000;
  private static final int IN_FLIGHT = 128;

  public TargetsSuite() {
    super(
        "targets",
        "The ratios that Blindsum aims at",
        "rounds=40 turn-millis=300 session-warm-ups=200 session-rounds=1000 sum-rows=2000000"
            + " query-rows=1000000 published-rows=16384 published-rounds=5",
        "rounds=20 turn-millis=120 session-warm-ups=120 session-rounds=400 sum-rows=200000"
            + " published-rounds=3");
  }

  @Override
  public boolean standsAlone() {
    return true;
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    Race.Results micros = PaillierRace.run(List.of(HEU), settings, report);
    boolean hasHeu = micros.names().contains(HEU);
    target(report, "paillier-vs-javallier", 250, overJavallier(micros, PaillierRace.DEFAULT));
    if (hasHeu) {
      target(report, "paillier-vs-heu", 20, micros.ratioEstimate(HEU, PaillierRace.DEFAULT));
      target(
          report, "paillier-writer-vs-heu", 12, micros.ratioEstimate(HEU, PaillierRace.PUBLIC_KEY));
    }
    target(
        report,
        "paillier-short-vs-javallier",
        500,
        overJavallier(micros, PaillierRace.SHORT_EXPONENT));
    target(report, "paillier-burst-vs-javallier", 2000, overJavallier(micros, PaillierRace.BURST));
    Race.Results ckks = CellSpeed.race("ckks", settings.positive("rounds"));
    target(report, "ckks-burst-vs-seal", 20, ckks.ratioEstimate("seal", "burst"));
    // The node starts later, so that it takes no time from this race.
    Estimate q6 =
        Q6Race.speedOverPublished(
            settings.positive("query-rows"),
            settings.positive("published-rows"),
            settings.positive("published-rounds"));
    withNode(settings, report);
    target(report, "private-q6-vs-published", 61, q6);
    if (!hasHeu) {
      throw new BlindsumException("paillier-vs-heu is missing, since HEU cannot be installed.");
    }
  }

  private static void withNode(Settings settings, Report report) throws Exception {
    try (BenchNode node = settings.equipment().node();
        SessionRaces races = new SessionRaces(node, SESSION_ROWS)) {
      report.progress("Warming up the client and the node");
      races.warmUp(settings.integer("session-warm-ups"));
      int rounds = settings.positive("session-rounds");
      Race.Results inserts = races.run("insert.symmetria", IN_FLIGHT, rounds);
      target(report, "insert-vs-plain", 0.9, inserts.ratioEstimate("plain", "ours"));
      Race.Results paillier = races.run("insert.paillier", IN_FLIGHT, rounds);
      target(report, "paillier-insert-vs-blob", 0.5, paillier.ratioEstimate("blobs", "ours"));
      Race.Results reads = races.run("read.paillier", IN_FLIGHT, rounds);
      target(report, "read-vs-plain", 0.85, reads.ratioEstimate("plain", "ours"));
    }
    try (BenchNode node = settings.equipment().node()) {
      Estimate sum =
          SumRace.speedOverNative(
              node, settings.positive("sum-rows"), settings.positive("rounds"), report);
      target(report, "sum-vs-plain", 0.4, sum);
    }
  }

  private static Estimate overJavallier(Race.Results micros, String ours) {
    return micros.ratioEstimate(PaillierRace.JAVALLIER, ours);
  }

  private static void target(Report report, String name, double least, Estimate ratio) {
    report.figure(name, ratio);
    report.note(
        "%s %s its target of %s%s."
            .formatted(
                name,
                ratio.value() >= least ? "meets" : "MISSES",
                BigDecimal.valueOf(least).stripTrailingZeros().toPlainString(),
                Math.abs(ratio.value() - least) < ratio.margin()
                    ? ", by less than its confidence interval"
                    : ""));
  }
}
