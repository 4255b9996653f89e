package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Plot;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import java.util.List;
import java.util.Map;

/** Strong scaling divides the same values among more workers. Weak scaling gives each that many. */
public final class ScalingSuite extends AbstractSuite {
  private static final List<String> PARTS = List.of("threads", "ranks");
  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  public ScalingSuite() {
    super(
        "scaling",
        "Strong and weak scaling of encryption over threads and over MPI ranks",
        "parts=%s threads=%s ranks=%s values=1024 rounds=10 jobs=5"
            .formatted(String.join(",", PARTS), 2 * PROCESSORS, Math.max(2, PROCESSORS)),
        "threads=%s ranks=%s values=384 rounds=8 jobs=3"
            .formatted(Math.min(8, 2 * PROCESSORS), Math.max(2, Math.min(4, PROCESSORS))));
  }

  @Override
  public List<Plot> plots() {
    Map<String, String> labels =
        Map.of("rache", "Rache as published", "ranks", "paillier, MPI ranks");
    return List.of(
        Plot.lines(
                "strong",
                "Strong scaling: the same values over more workers",
                "Threads or ranks",
                "Speed over one worker",
                "(?<series>.+)\\.strong\\.(?<x>\\d+)\\.speedup")
            .labelled(labels),
        Plot.lines(
                "weak",
                "Weak scaling: as many values for each worker",
                "Threads or ranks",
                "Efficiency (1 is perfect)",
                "(?<series>.+)\\.weak\\.(?<x>\\d+)\\.efficiency")
            .labelled(labels));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    List<String> parts = settings.choices("parts", PARTS);
    report.note(
        "This machine has " + PROCESSORS + " processors, so more workers than that cannot help.");
    if (parts.contains("threads")) {
      int values = settings.positive("values");
      try (CellMakers columns = new CellMakers();
          BareScheme<?> paillier = BareScheme.paillier(false);
          ThreadScaling threads =
              new ThreadScaling(
                  settings.positive("threads"), settings.positive("rounds"), report)) {
        // Symmetria needs more values to keep a thread busy for long enough.
        threads.run("symmetria", columns.sustained("symmetria", "direct"), 500 * values);
        threads.run("paillier", columns.sustained("paillier", "direct"), values);
        threads.run("ckks", columns.sustained("ckks", "direct"), values);
        threads.run("rache", paillier.published("rache", ThreadScaling.VALUE_BOUND), values);
      }
    }
    if (parts.contains("ranks")) {
      RankScaling.run(settings, report);
    }
  }
}
