package io.blindsum.internal.engine;

import io.blindsum.internal.plan.Split;
import java.util.List;

/**
 * Chooses the width of one side's next token range from how the last one went. Thread-safe.
 *
 * <p>A time-out wastes the server's work, and its size estimates are minutes old. So a scan starts
 * with a sliver of the ring. Splits then take a small share of the time that the scan has had,
 * which keeps a wrong choice of side cheap and lets the last ones end together. A small table is
 * read in three requests.
 */
final class SplitSizer {
  private static final long LEAST_TARGET_NANOS = 25_000_000;
  private static final double FIRST_WIDTH = 0x1p52;
  private static final double MOST_GROWTH = 64;
  private static final double MOST_TARGET_NANOS = 1e9;
  private static final int TARGETS_IN_TIMEOUT = 4;
  private static final int TARGETS_IN_TIME_SPENT = 16;

  /** Well below what a server function's state can take. */
  private static final double MOST_ROWS = 100_000;

  /** With fewer rows, a split's time may be the network's, which narrowing would not shorten. */
  private static final long FEW_ROWS = 64;

  /** With fewer still, even the most growth gives a small split. */
  private static final long NEARLY_EMPTY = 8;

  private final double mostNanos;
  private final double leastRows;
  private double width = FIRST_WIDTH;
  private double mostRows = MOST_ROWS;
  private double spent;
  private boolean large;

  /**
   * Starts with a sliver.
   *
   * @param timeoutNanos a request's time-out, or zero
   * @param leastRows what a split should have, if the time-out allows it
   */
  SplitSizer(long timeoutNanos, int leastRows) {
    this.leastRows = leastRows;
    mostNanos =
        timeoutNanos == 0
            ? MOST_TARGET_NANOS
            : Math.min(MOST_TARGET_NANOS, (double) timeoutNanos / TARGETS_IN_TIMEOUT);
  }

  /**
   * Aims at an eighth of a number of rows. That leaves room for a range that is denser than the
   * last, and gives even a table of that many rows enough splits to overlap.
   */
  synchronized void keepBelow(int rows) {
    mostRows = Math.min(mostRows, rows / 8.0);
  }

  /** Cuts the next split off a range. Returns it and what is left, or only it. */
  synchronized List<Split> cut(Split.TokenRange range) {
    double next = width;
    if (large && range.through() == Long.MAX_VALUE) {
      // Towards the end, splits narrow so that none is left to run alone.
      next =
          Math.min(
              width,
              Math.max(
                  range.width() / SplitPacing.MOST_PER_NODE,
                  Math.max(1, Math.min(width, 0x1p64) / 8)));
    }
    return range.width() > 1.5 * next + 1
        ? range.cutAt(range.after() + (long) next)
        : List.of(range);
  }

  /** Takes the time of the split's requests, less their round trips. */
  synchronized void finished(Split.TokenRange range, long rows, long nanos) {
    spent += nanos;
    double share = Math.max(LEAST_TARGET_NANOS, spent / TARGETS_IN_TIME_SPENT);
    double target = rows < NEARLY_EMPTY ? mostNanos : share;
    double toTarget = Math.max(target / Math.max(1, nanos), leastRows / Math.max(1, rows));
    double growth =
        Math.min(toTarget, Math.min(mostNanos / Math.max(1, nanos), mostRows / Math.max(1, rows)));
    double wanted = range.width() * Math.min(MOST_GROWTH, growth);
    if (rows < FEW_ROWS) {
      width =
          nanos > 2 * mostNanos
              ? range.width()
              : Math.max(width, Math.max(wanted, 2 * range.width()));
    } else {
      // The end of a node's range may be narrow, and must not undo what wider splits showed.
      width = Math.max(1, growth >= MOST_GROWTH ? Math.max(width, wanted) : wanted);
      large = true;
    }
  }

  /** With nothing yet to go by, a range may be too large by any factor. */
  synchronized void tooLarge(Split.TokenRange range) {
    width = Math.max(1, Math.min(width, range.width() / (spent == 0 ? MOST_GROWTH : 8)));
    large = true;
  }

  /** Whether there is enough to read that requests should overlap. */
  synchronized boolean isLarge() {
    return large;
  }
}
