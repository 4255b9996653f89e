package io.blindsum.mpi.internal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** The root's clock and report for a benchmark that all ranks go through. Not thread-safe. */
final class Timings {
  private final MpiWorld world;
  private final String suite;
  private final int rounds;
  private final PrintWriter out;
  private final Map<String, List<Double>> seconds = new HashMap<>();

  Timings(MpiWorld world, String suite, int rounds, PrintWriter out) {
    this.world = world;
    this.suite = suite;
    this.rounds = rounds;
    this.out = out;
  }

  /** The numbers of ranks to compare: 1, 2, 4 and so on, and then all. */
  List<Integer> rankCounts() {
    List<Integer> counts = new ArrayList<>();
    for (int count = 1; count < world.size(); count *= 2) {
      counts.add(count);
    }
    counts.add(world.size());
    return counts;
  }

  /** Runs one round that does not count, and then those that do. */
  void repeat(Runnable round) {
    round.run();
    seconds.clear();
    for (int i = 0; i < rounds; i++) {
      round.run();
    }
  }

  /** Times a step from when every rank is ready until the last is done. */
  <T> T time(String name, Supplier<T> step) {
    world.meet();
    long start = System.nanoTime();
    T result = step.get();
    world.meet();
    seconds.computeIfAbsent(name, key -> new ArrayList<>()).add((System.nanoTime() - start) / 1e9);
    return result;
  }

  /** A step's mean time. */
  double seconds(String name) {
    return seconds.getOrDefault(name, List.of()).stream()
        .mapToDouble(Double::doubleValue)
        .average()
        .orElseThrow();
  }

  /** Reports a step's mean time, and returns it. */
  double report(String name) {
    figure(name + ".seconds", seconds(name));
    return seconds(name);
  }

  void figure(String name, double value) {
    if (world.isRoot()) {
      out.printf(Locale.ROOT, "%s.%s,%.3f%n", suite, name, value);
      out.flush();
    }
  }
}
