package io.blindsum.core.cell;

import io.blindsum.core.BlindsumException;
import java.util.Arrays;

/**
 * A multiset of cell ids, kept as runs of consecutive ones. An id is 16 big-endian bytes: a 12-byte
 * stream and a 4-byte counter. Adding takes constant time in any order. Not thread-safe.
 */
public final class IdRuns {
  private static final long COUNTER_MASK = 0xffff_ffffL;
  private static final int FIELDS = 3;

  private long[] runs = new long[16 * FIELDS];
  private int used;
  private long count;

  /** Adds the one id whose halves are {@code high} and {@code low}. */
  public void add(long high, long low) {
    add(high, low, 1);
  }

  /**
   * Adds {@code length} consecutive ids.
   *
   * @throws BlindsumException if no writer could have made them
   */
  public void add(long high, long low, long length) {
    if (length < 1 || length > COUNTER_MASK - (low & COUNTER_MASK)) {
      throw new BlindsumException("the sum's list of cell ids is damaged");
    }
    count += length;
    if (used > 0 && runs[used - 3] == high && runs[used - 2] + runs[used - 1] == low) {
      runs[used - 1] += length;
      return;
    }
    if (used == runs.length) {
      runs = Arrays.copyOf(runs, 2 * used);
    }
    runs[used++] = high;
    runs[used++] = low;
    runs[used++] = length;
  }

  /** The number of ids, repeats included. */
  public long count() {
    return count;
  }

  public void forEachRun(Visitor visitor) {
    for (int i = 0; i < used; i += FIELDS) {
      visitor.visit(runs[i], runs[i + 1], runs[i + 2]);
    }
  }

  /** Receives a run's first id and its length. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long high, long low, long length);
  }
}
