package io.blindsum.bench.load;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.Suite;
import io.blindsum.core.BlindsumException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Loads TPC-H {@code lineitem} encrypted, plain and with cqlsh, and then ten times as much. */
public final class LoadSuite implements Suite {
  private static final String PLAIN = "none";

  /** What {@code ./blindsum load} gives its JVM. */
  private static final String LAUNCHER_OPTIONS =
      "-XX:+UseParallelGC,-XX:FreqInlineSize=100,-XX:InlineSmallCode=1000,-XX:MaxInlineLevel=9";

  @Override
  public String name() {
    return "load";
  }

  @Override
  public String description() {
    return "Loading TPC-H lineitem: four Symmetria columns against a plain table and cqlsh COPY";
  }

  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "scale", "0.1",
        "rounds", "3",
        "cqlsh", "cqlsh",
        "growth", "10",
        "jvm", "-Xmx256m," + LAUNCHER_OPTIONS);
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    String cqlsh = settings.text("cqlsh").isEmpty() ? "" : locate(settings.text("cqlsh"));
    Path folder = Files.createTempDirectory("blindsum-bench");
    try (BenchNode node = BenchNode.start();
        CqlSession admin = node.newSession()) {
      Contenders contenders = new Contenders(node, admin, folder, settings.list("jvm"), report);
      double scale = settings.number("scale");
      LineItems items = LineItems.write(folder.resolve("lineitem.tbl"), scale);
      report.figure("rows", items.rows());
      report.progress("warming the node up");
      contenders.load(items, LineItems.AMOUNTS);
      contenders.load(items, PLAIN);

      Race race =
          new Race(0, settings.integer("rounds"))
              .measured("encrypted", () -> contenders.load(items, LineItems.AMOUNTS))
              .measured("plain", () -> contenders.load(items, PLAIN));
      List<String> rivals = cqlsh.isEmpty() ? List.of("plain") : List.of("plain", "cqlsh");
      if (!cqlsh.isEmpty()) {
        race.measured("cqlsh", () -> contenders.copy(items, cqlsh));
      }
      Race.Results results = race.run();
      report.figure("encrypted.rows_per_second", (double) items.rows() / results.mean("encrypted"));
      for (String rival : rivals) {
        report.figure(rival + ".rows_per_second", (double) items.rows() / results.mean(rival));
        report.figure("encrypted_over_" + rival + ".ratio", results.ratio(rival, "encrypted"));
      }

      if (settings.number("growth") > 1) {
        LineItems more = LineItems.write(items.file(), scale * settings.number("growth"));
        double seconds = contenders.load(more, LineItems.AMOUNTS);
        report.figure("grown.rows", more.rows());
        report.figure("grown.time.ratio", seconds / results.mean("encrypted"));
      }
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private static String locate(String program) {
    Stream<Path> candidates =
        program.contains("/")
            ? Stream.of(Path.of(program))
            : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, program));
    return candidates
        .filter(Files::isExecutable)
        .findFirst()
        .map(path -> path.toAbsolutePath().toString())
        .orElseThrow(
            () ->
                new BlindsumException(
                    "There is no %s. Run 'pip install cqlsh', name it with --set cqlsh=PATH, or leave it out with --set cqlsh="
                        .formatted(program)));
  }
}
