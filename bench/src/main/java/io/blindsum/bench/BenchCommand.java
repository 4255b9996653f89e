package io.blindsum.bench;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.Streams;
import io.blindsum.cli.Subcommand;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum bench}: runs suites, prints their figures as CSV, and writes a report. */
@Command(
    name = "bench",
    description = "Run benchmarks. Print their figures as CSV, and write plots and a report.",
    footer = {
      "%nExamples:",
      "  blindsum bench",
      "  blindsum bench targets",
      "  blindsum bench peers encoders --profile full --data ~/data"
    })
public final class BenchCommand implements Subcommand {
  @Mixin private Streams streams = new Streams();

  @Parameters(paramLabel = "SUITE", description = "The suites to run. Default: all but 'targets'.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--profile",
      paramLabel = "quick|full",
      description = "Sample for minutes, the default, or measure for hours.")
  private Profile profile = Profile.QUICK;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a suite's setting.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder of the real data sets. Default: BLINDSUM_DATA.")
  private @Nullable Path data;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the results go. Default: target/bench.")
  private Path folder = Path.of("target", "bench");

  @Option(
      names = "--schedule-together",
      description = "Let the node's threads compete one by one with the client's.")
  private boolean scheduleTogether;

  @Option(names = "--list", description = "Show the suites and their settings, and run nothing.")
  private boolean list;

  @Option(names = "--redraw", description = "Make the plots and the report again, and run nothing.")
  private boolean redraw;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Suite> known =
        ServiceLoader.load(Suite.class).stream().map(ServiceLoader.Provider::get).toList();
    List<Suite> suites = choose(known);
    requireKnownSettings(suites);
    if (list) {
      suites.forEach(this::describe);
      return ExitStatus.DONE;
    }
    Path dataFolder = dataFolder();
    ResultFolder results = ResultFolder.in(folder);
    if (redraw && results.isEmpty()) {
      throw new BlindsumException("There are no results in " + folder + " to redraw.");
    }
    List<String> failed = redraw ? List.of() : run(suites, dataFolder, results);
    streams.err().println("bench: The report is " + HtmlReport.write(results, known));
    if (!failed.isEmpty()) {
      throw new BlindsumException("These suites failed: " + String.join(", ", failed) + ".");
    }
    return ExitStatus.DONE;
  }

  /** Returns the names of the suites that failed. */
  private List<String> run(List<Suite> suites, @Nullable Path dataFolder, ResultFolder results)
      throws InterruptedException {
    if (!suites.get(0).standsAlone()) {
      streams.out().println("name,value");
    }
    List<String> failed = new ArrayList<>();
    try (Equipment equipment = new Equipment(dataFolder, !scheduleTogether, streams.err())) {
      SuiteRunner run =
          new SuiteRunner(profile, overrides, equipment, results, streams.out(), streams.err());
      for (Suite suite : suites) {
        if (!run.succeeds(suite)) {
          failed.add(suite.name());
        }
      }
    }
    return failed;
  }

  private List<Suite> choose(List<Suite> known) {
    if (names.isEmpty()) {
      return known.stream().filter(suite -> list || !suite.standsAlone()).toList();
    }
    List<String> knownNames = known.stream().map(Suite::name).toList();
    List<Suite> chosen = new ArrayList<>();
    for (String name : names) {
      if (!knownNames.contains(name)) {
        throw streams.usageError("Unknown suite '" + name + "'. The suites are " + knownNames);
      }
      Suite suite = known.get(knownNames.indexOf(name));
      if (suite.standsAlone() && names.size() > 1) {
        throw streams.usageError("The suite '" + name + "' runs alone.");
      }
      chosen.add(suite);
    }
    return chosen;
  }

  private void requireKnownSettings(List<Suite> suites) {
    Set<String> known = new TreeSet<>();
    suites.forEach(suite -> known.addAll(suite.defaults().keySet()));
    for (String key : overrides.keySet()) {
      if (!known.contains(key)) {
        throw streams.usageError("Unknown setting '" + key + "'. The settings are " + known);
      }
    }
  }

  private @Nullable Path dataFolder() {
    String variable = System.getenv().getOrDefault("BLINDSUM_DATA", "");
    Path named = data != null || variable.isEmpty() ? data : Path.of(variable);
    if (named != null && !Files.isDirectory(named)) {
      throw streams.usageError(
          "%s names %s, which is not a folder."
              .formatted(data == null ? "BLINDSUM_DATA" : "--data", named));
    }
    return named;
  }

  private void describe(Suite suite) {
    streams.out().println(suite.name() + ": " + suite.description());
    profile
        .defaultsOf(suite)
        .forEach((key, value) -> streams.out().println("  " + key + "=" + value));
  }
}
