package io.blindsum.bench;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.Streams;
import io.blindsum.cli.Subcommand;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum bench}: runs suites and prints their figures as CSV. */
@Command(
    name = "bench",
    description = "Run benchmarks, and print their figures as CSV.",
    footer = {"%nExamples:", "  blindsum bench --list", "  blindsum bench load > figures.csv"})
public final class BenchCommand implements Subcommand {
  @Mixin private Streams streams = new Streams();

  @Parameters(paramLabel = "SUITE", description = "The suites to run. Default: all.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a suite's setting.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Option(names = "--list", description = "Show the suites and their settings, and run nothing.")
  private boolean list;

  @Override
  public Integer call() throws Exception {
    Collection<Suite> suites = chosenSuites();
    requireKnownSettings(suites);
    if (list) {
      suites.forEach(this::describe);
      return ExitStatus.DONE;
    }
    streams.out().println("name,value");
    for (Suite suite : suites) {
      suite.run(
          new Settings(suite.defaults(), overrides),
          new Report(suite.name(), streams.out(), streams.err()));
    }
    return ExitStatus.DONE;
  }

  private Collection<Suite> chosenSuites() {
    Map<String, Suite> known = new TreeMap<>();
    ServiceLoader.load(Suite.class).forEach(suite -> known.put(suite.name(), suite));
    List<Suite> chosen = new ArrayList<>();
    for (String name : names) {
      Suite suite = known.get(name);
      if (suite == null) {
        throw streams.usageError("Unknown suite '" + name + "'. The suites are " + known.keySet());
      }
      chosen.add(suite);
    }
    return chosen.isEmpty() ? known.values() : chosen;
  }

  private void requireKnownSettings(Collection<Suite> suites) {
    Set<String> known = new TreeSet<>();
    suites.forEach(suite -> known.addAll(suite.defaults().keySet()));
    for (String key : overrides.keySet()) {
      if (!known.contains(key)) {
        throw streams.usageError("Unknown setting '" + key + "'. The settings are " + known);
      }
    }
  }

  private void describe(Suite suite) {
    streams.out().println(suite.name() + ": " + suite.description());
    new TreeMap<>(suite.defaults())
        .forEach((key, value) -> streams.out().println("  " + key + "=" + value));
  }
}
