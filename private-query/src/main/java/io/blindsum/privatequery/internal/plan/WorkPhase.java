package io.blindsum.privatequery.internal.plan;

import java.util.EnumMap;
import java.util.Map;

/** The units of work that run side by side. Not thread-safe while they are being added. */
final class WorkPhase {
  private final Map<WorkUnit, Double> counts = new EnumMap<>(WorkUnit.class);
  private final long tasks;

  /** Takes the most threads that the phase can keep busy. */
  WorkPhase(long tasks) {
    this.tasks = Math.max(1, tasks);
  }

  WorkPhase add(WorkUnit unit, double count) {
    counts.merge(unit, count, Double::sum);
    return this;
  }

  double count(WorkUnit unit) {
    return counts.getOrDefault(unit, 0.0);
  }

  /** The threads that are in native code at once. */
  long nativeThreads(int threads) {
    boolean plain = counts.keySet().stream().allMatch(WorkUnit.PLAIN_STEP::equals);
    return plain ? 0 : Math.min(threads, tasks);
  }

  double nanos(UnitCosts costs, int threads) {
    double total = 0;
    for (WorkUnit unit : counts.keySet()) {
      total += count(unit) * costs.nanos(unit);
    }
    return total / Math.min(threads, tasks);
  }
}
