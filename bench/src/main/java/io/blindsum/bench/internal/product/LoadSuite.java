package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.internal.Programs;
import io.blindsum.bench.internal.ciphers.AbstractSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads TPC-H {@code lineitem} encrypted, plain and with cqlsh, and then ten times as much. */
public final class LoadSuite extends AbstractSuite {
  private static final String PLAIN = "none";
  private static final double FULL_SCALE = 0.1;

  /** What {@code ./blindsum load} gives its JVM. */
  private static final String LAUNCHER_OPTIONS =
      "-XX:+UseParallelGC,-XX:FreqInlineSize=100,-XX:InlineSmallCode=1000,-XX:MaxInlineLevel=9";

  public LoadSuite() {
    super(
        "load",
        "Loading TPC-H lineitem: four Symmetria columns against a plain table and cqlsh COPY",
        "scale=0.1 rounds=3 growth=10 jvm=-Xmx256m," + LAUNCHER_OPTIONS,
        "scale=0.02 rounds=2 growth=0");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.bars("speed", "Loading TPC-H lineitem", "Rows a second", "(?<x>\\w+)\\.per-second")
            .labelled(
                Map.of(
                    "encrypted", "Blindsum, four Symmetria columns",
                    "plain", "Blindsum, plain table",
                    "cqlsh", "cqlsh COPY, plain table")));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    Optional<Path> cqlsh = cqlsh(settings, report);
    Path folder = Files.createTempDirectory("blindsum-bench");
    try (BenchNode node = settings.equipment().node();
        CqlSession admin = node.newSession()) {
      LoaderProcesses contenders =
          new LoaderProcesses(node, admin, folder, settings.list("jvm"), report);
      double scale = settings.number("scale");
      LineItemFile items = LineItemFile.write(folder.resolve("lineitem.tbl"), scale);
      report.figure("rows", items.rows());
      if (scale < FULL_SCALE) {
        report.note("This is a sample of scale 0.1, in which each command's start weighs more.");
      }
      report.progress("Warming the node up");
      contenders.load(items, LineItemFile.AMOUNTS);
      contenders.load(items, PLAIN);

      Race race =
          new Race(0, settings.positive("rounds"))
              .measured("encrypted", () -> contenders.load(items, LineItemFile.AMOUNTS))
              .measured("plain", () -> contenders.load(items, PLAIN));
      cqlsh.ifPresent(program -> race.measured("cqlsh", () -> contenders.copy(items, program)));
      Race.Results results = race.run();
      for (String name : results.names()) {
        report.figure(name + ".per-second", results.rate((double) items.rows(), name));
        if (!name.equals("encrypted")) {
          report.figure(
              "encrypted-over-" + name + ".ratio", results.ratioEstimate(name, "encrypted"));
        }
      }

      if (settings.number("growth") > 1) {
        LineItemFile more = LineItemFile.write(items.file(), scale * settings.number("growth"));
        double seconds = contenders.load(more, LineItemFile.AMOUNTS);
        report.figure("grown.rows", more.rows());
        report.figure("grown.time.ratio", seconds / results.mean("encrypted"));
      }
    } finally {
      Programs.deleteFolder(folder);
    }
  }

  private static Optional<Path> cqlsh(Settings settings, Report report)
      throws InterruptedException {
    try {
      return Optional.of(settings.equipment().python("cqlsh").resolve("cqlsh"));
    } catch (IOException e) {
      report.note("cqlsh was not measured, since it cannot be installed. " + e.getMessage());
      return Optional.empty();
    }
  }
}
