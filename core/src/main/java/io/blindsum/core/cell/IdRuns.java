package io.blindsum.core.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.SumTooLargeException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A multiset of cell ids, kept as runs of consecutive ones. An id is 16 big-endian bytes: a 12-byte
 * stream and a 4-byte counter. Adding takes constant time in any order, and a run takes 8 bytes.
 * Not thread-safe.
 */
public final class IdRuns {
  private static final long COUNTER_MASK = 0xffff_ffffL;
  private static final int MOST_RUNS = 100_000_000;

  private final Map<StreamId, StreamRuns> streams = new LinkedHashMap<>();
  private final int mostRuns;

  /** A quarter more, so that each joining makes room for many runs. */
  private final int mostUnjoined;

  private @Nullable StreamRuns last;
  private int runCount;
  private long count;

  /** The id of a stream's first cell. */
  private record StreamId(long high, long low) {}

  /** Starts with no id. */
  public IdRuns() {
    this(MOST_RUNS);
  }

  IdRuns(int mostRuns) {
    this.mostRuns = mostRuns;
    this.mostUnjoined = mostRuns + mostRuns / 4;
  }

  /** Adds the one id whose halves are {@code high} and {@code low}. */
  public void add(long high, long low) {
    add(high, low, 1);
  }

  /**
   * Adds {@code length} consecutive ids.
   *
   * @throws BlindsumException if no writer could have made them, or if more than 100,000,000 runs
   *     cannot be joined
   */
  public void add(long high, long low, long length) {
    long counter = low & COUNTER_MASK;
    if (length < 1 || length > COUNTER_MASK - counter) {
      throw new BlindsumException("the sum's list of cell ids is damaged");
    } else if (runCount == mostUnjoined) {
      joinOrRefuse();
    }
    StreamRuns stream = last;
    if (stream == null || stream.id.high() != high || stream.id.low() != low - counter) {
      stream = streams.computeIfAbsent(new StreamId(high, low - counter), StreamRuns::new);
      last = stream;
    }
    stream.append(counter, length);
    count += length;
  }

  private void joinOrRefuse() {
    streams.values().forEach(StreamRuns::sortAndJoin);
    if (runCount > mostRuns) {
      throw new SumTooLargeException(
          "A Symmetria sum holds at most %d runs of cell ids. Sum smaller groups, and add up their totals"
              .formatted(mostRuns));
    }
  }

  /** The number of ids, repeats included. */
  public long count() {
    return count;
  }

  /** Visits one stream after another, and each stream's runs in rising order of their first ids. */
  public void forEachRun(Visitor visitor) {
    for (StreamRuns stream : streams.values()) {
      stream.sortAndJoin();
      for (int i = 0; i < stream.used; i++) {
        long run = stream.runs[i];
        visitor.visit(stream.id.high(), stream.id.low() | startOf(run), lengthOf(run));
      }
    }
  }

  /** Packs a run into a number that sorts by its first counter. */
  private static long run(long start, long length) {
    return (start << Integer.SIZE | length) ^ Long.MIN_VALUE;
  }

  private static long startOf(long run) {
    return (run ^ Long.MIN_VALUE) >>> Integer.SIZE;
  }

  private static long lengthOf(long run) {
    return run & COUNTER_MASK;
  }

  private final class StreamRuns {
    final StreamId id;
    long[] runs = new long[2];
    int used;

    StreamRuns(StreamId id) {
      this.id = id;
    }

    void append(long start, long length) {
      if (used > 0 && startOf(runs[used - 1]) + lengthOf(runs[used - 1]) == start) {
        runs[used - 1] += length;
        return;
      }
      if (used == runs.length) {
        runs = Arrays.copyOf(runs, Math.min(2 * used, mostUnjoined));
      }
      runs[used++] = run(start, length);
      runCount++;
    }

    void sortAndJoin() {
      int unjoined = used;
      Arrays.sort(runs, 0, unjoined);
      runCount -= unjoined;
      used = 0;
      for (int i = 0; i < unjoined; i++) {
        append(startOf(runs[i]), lengthOf(runs[i]));
      }
    }
  }

  /** Receives a run's first id and its length. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long high, long low, long length);
  }
}
