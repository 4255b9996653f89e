package io.blindsum.bench.cells;

import java.util.SplittableRandom;
import java.util.concurrent.Callable;

/**
 * A contender whose turn takes the next values of a list, for a set time, and gives the
 * microseconds a value. Slow and fast workloads can therefore share a race. Not thread-safe.
 */
public final class Sampler implements Callable<Double> {
  private final Workload workload;
  private final long[] values;
  private final double turnSeconds;
  private int next;
  private long timed;

  /** The last batch's speed, from which the next one is sized. The first has one value. */
  private double secondsAValue = Double.MAX_VALUE;

  /** With no time limit, which is 0 milliseconds, a turn takes each value once. */
  public Sampler(Workload workload, long[] values, int turnMillis) {
    this.workload = workload;
    this.values = values;
    this.turnSeconds = turnMillis / 1e3;
  }

  /** The same uniform values on every call. */
  public static long[] randomValues(int count, long bound) {
    return new SplittableRandom(1).longs(count, 0, bound).toArray();
  }

  @Override
  public Double call() throws Exception {
    double seconds = 0;
    long done = 0;
    for (int size = batchSize(0, 0); size > 0; size = batchSize(done, seconds)) {
      long[] batch = new long[size];
      for (int i = 0; i < size; i++) {
        batch[i] = values[next];
        next = (next + 1) % values.length;
      }
      double spent = workload.seconds(batch);
      secondsAValue = spent / size;
      seconds += spent;
      done += size;
    }
    timed += done;
    return seconds * 1e6 / done;
  }

  /** How many values all turns have taken. */
  public long timed() {
    return timed;
  }

  private int batchSize(long done, double seconds) {
    if (turnSeconds <= 0) {
      return (int) Math.min(workload.batch(), values.length - done);
    }
    // Each batch costs a check, so a turn that is nearly over starts no other.
    return seconds > 0.8 * turnSeconds
        ? 0
        : (int) Math.min(workload.batch(), Math.ceil((turnSeconds - seconds) / secondsAValue));
  }
}
