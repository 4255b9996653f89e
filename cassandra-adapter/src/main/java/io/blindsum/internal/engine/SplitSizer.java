package io.blindsum.internal.engine;

import io.blindsum.internal.plan.Split;
import java.util.List;

/**
 * Chooses the width of the next token range from how the last one went. Thread-safe.
 *
 * <p>A time-out costs ten seconds of the server's work, and its size estimates are minutes old. So
 * a scan starts with a sliver of the ring and widens until a split takes about a second. A small
 * table is read in three requests.
 */
final class SplitSizer {
  private static final double FIRST_WIDTH = 0x1p52;
  private static final double MOST_GROWTH = 64;
  private static final double TARGET_NANOS = 1e9;

  /** Well below what a server function's state can take. */
  private static final double MOST_ROWS = 100_000;

  /** With fewer rows, a split's time may be the network's, which narrowing would not shorten. */
  private static final long FEW_ROWS = 64;

  private double width = FIRST_WIDTH;
  private double mostRows = MOST_ROWS;
  private boolean large;

  /**
   * Aims at an eighth of a number of rows. That leaves room for a range that is denser than the
   * last, and gives even a table of that many rows enough splits to overlap.
   */
  synchronized void keepBelow(int rows) {
    mostRows = Math.min(mostRows, rows / 8.0);
  }

  /** Cuts the next split off a range. Returns it and what is left, or only it. */
  synchronized List<Split> cut(Split.TokenRange range) {
    return range.width() > 1.5 * width + 1
        ? range.cutAt(range.after() + (long) width)
        : List.of(range);
  }

  synchronized void finished(Split.TokenRange range, long rows, long nanos) {
    double growth = Math.min(TARGET_NANOS / Math.max(1, nanos), mostRows / Math.max(1, rows));
    double wanted = range.width() * Math.min(MOST_GROWTH, growth);
    if (rows < FEW_ROWS) {
      width = growth < 0.5 ? range.width() : Math.max(width, Math.max(wanted, 2 * range.width()));
    } else {
      // The end of a node's range may be narrow, and must not undo what wider splits showed.
      width = Math.max(1, growth >= MOST_GROWTH ? Math.max(width, wanted) : wanted);
      large = true;
    }
  }

  synchronized void tooLarge(Split.TokenRange range) {
    width = Math.max(1, Math.min(width, range.width() / 2));
    large = true;
  }

  /** Whether there is enough to read that requests should overlap. */
  synchronized boolean isLarge() {
    return large;
  }
}
