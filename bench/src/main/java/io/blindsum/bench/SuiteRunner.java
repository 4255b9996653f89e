package io.blindsum.bench;

import io.blindsum.cli.internal.Failures;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.paillier.Paillier;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Runs suites one at a time, and prints and stores each figure as it comes. Not thread-safe. */
record SuiteRunner(
    Profile profile,
    Map<String, String> overrides,
    Equipment equipment,
    ResultFolder results,
    PrintWriter out,
    PrintWriter err) {

  /** Replaces the suite's earlier results. A failure is noted, so that other suites can go on. */
  boolean succeeds(Suite suite) throws InterruptedException {
    String name = suite.name();
    Settings settings = new Settings(profile.defaultsOf(suite), overrides, equipment);
    Report report =
        new Report(name, figure -> keep(suite, figure), note -> results.addNote(name, note), err);
    results.forget(name);
    results.addNote(
        name,
        "Run at %s on %s, in the %s profile with %s. Any node is scheduled %s."
            .formatted(
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                machine(),
                profile,
                settings,
                equipment.isNodeApart()
                    ? "apart, if the system allows it"
                    : "together with the client"));
    report.progress(suite.description());
    try {
      report.note("Took %.0f s.".formatted(Race.seconds(() -> suite.run(settings, report))));
      return true;
    } catch (InterruptedException e) {
      throw e;
    } catch (BlindsumException | IOException e) {
      report.note("FAILED: " + Failures.describe(e));
    } catch (Exception e) {
      // Suites use throw-away keys and public data, so the details can give nothing away.
      report.note("FAILED: " + e);
      e.printStackTrace(err);
    }
    return false;
  }

  private void keep(Suite suite, Figure figure) {
    results.add(figure);
    out.println(
        (suite.standsAlone() ? figure.name() : figure.fullName())
            + ","
            + figure.value().toPlainString());
    out.flush();
  }

  private static String machine() {
    return "%d processors (%s %s, Java %s), with Paillier's %s kernel"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            Paillier.kernel());
  }
}
