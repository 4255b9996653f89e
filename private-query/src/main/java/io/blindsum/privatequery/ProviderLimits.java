package io.blindsum.privatequery;

import io.blindsum.privatequery.internal.wire.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What a provider spends on its analysts. Immutable.
 *
 * @param time the limit for one query's estimated time
 * @param memoryBytes the limit for one query's estimated memory
 * @param queueLength the queries that may wait or run in each of the two queues
 * @param threads the most threads that work on one query
 */
record ProviderLimits(
    Duration time, long memoryBytes, int queueLength, long keyStoreBytes, int threads) {
  static final ProviderLimits DEFAULTS =
      new ProviderLimits(
          Duration.ofMinutes(10),
          Math.min(2L << 30, Runtime.getRuntime().maxMemory() >> 21 << 20),
          16,
          512 << 20,
          Runtime.getRuntime().availableProcessors());

  private static final Duration SHORT_TIME = Duration.ofSeconds(2);

  /** A short query runs beside a long one, so it gets only this part of the memory limit. */
  private static final int SHORT_MEMORY_DIVISOR = 4;

  /** Estimates are rough and machines are shared, so a query may run so many times the limit. */
  private static final int OVERRUN_FACTOR = 2;

  private static final String SMALLER_QUERY =
      "Use fewer comparisons, columns with fewer distinct values, or fewer groups and sums";

  boolean isShort(QueryEstimate estimate) {
    return estimate.time().compareTo(SHORT_TIME) <= 0
        && estimate.memoryBytes() <= memoryBytes / SHORT_MEMORY_DIVISOR;
  }

  /** Throws a {@link Rejection} if the estimate is past a limit. */
  void checkEstimate(QueryEstimate estimate) {
    List<String> limits = new ArrayList<>();
    List<String> options = new ArrayList<>();
    if (estimate.time().compareTo(time) > 0) {
      limits.add(QueryEstimate.describe(time));
      options.add("--time-limit");
    }
    if (estimate.memoryBytes() > memoryBytes) {
      limits.add(QueryEstimate.describe(memoryBytes));
      options.add("--memory-limit");
    }
    if (!limits.isEmpty()) {
      throw new Rejection(
          Rejection.UNANSWERABLE,
          "The query would take about %s, and this provider's limit is %s. %s, or have the provider raise %s."
              .formatted(
                  estimate,
                  String.join(" and ", limits),
                  SMALLER_QUERY,
                  String.join(" and ", options)));
    }
  }

  /** Throws a {@link Rejection} if a query has run far past the limit. */
  void checkRunningTime(Duration running, QueryEstimate estimate) {
    if (running.dividedBy(OVERRUN_FACTOR).compareTo(time) > 0) {
      throw new Rejection(
          Rejection.STOPPED,
          ("The query was stopped after %s, far past this provider's limit of %s, though its estimate"
                  + " was %s. Try again when the provider is less busy, or have it raise --time-limit.")
              .formatted(
                  QueryEstimate.describe(running),
                  QueryEstimate.describe(time),
                  QueryEstimate.describe(estimate.time())));
    }
  }
}
