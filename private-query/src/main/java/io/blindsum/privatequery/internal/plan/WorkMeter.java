package io.blindsum.privatequery.internal.plan;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;

/**
 * Counts the work of one query as it is done, and is where that work can be stopped. The counts
 * follow from the plan and the public rows, and never from a ciphertext. Thread-safe.
 */
public final class WorkMeter {
  private static final int ROWS_AT_ONCE = 1024;

  /** Only the answer says that the work is complete. */
  private static final double MOST_FRACTION = 0.99;

  private final Map<WorkUnit, Long> counts = new ConcurrentHashMap<>();
  private final Runnable checkpoint;

  /** Every thread runs the checkpoint before each unit of work. It throws to stop the query. */
  public WorkMeter(Runnable checkpoint) {
    this.checkpoint = checkpoint;
  }

  /** Counts an operation that an evaluator names to its observer. */
  public void countOperation(String operation) {
    String[] words = operation.split(" ", 3);
    switch (words[0]) {
      case "rotate" -> count(WorkUnit.ROTATION, 1);
      case "multiply" -> count(WorkUnit.MULTIPLICATION, 1);
      case "ntt", "inverse" -> count(WorkUnit.TRANSFORM, 1);
      case "add", "subtract" -> count(WorkUnit.ADDITION, 1);
      case "shrink" -> count(WorkUnit.SHRINKING, 1);
      case "dot" -> {
        count(WorkUnit.PRODUCT, Integer.parseInt(words[1]));
        count(WorkUnit.PRODUCT_SUM, 1);
      }
      default -> checkpoint.run();
    }
  }

  /** Returns the share of a workload that is done, which is below 1. */
  public double fractionOf(QueryWorkload workload) {
    UnitCosts costs = workload.costs();
    double done = 0;
    for (WorkUnit unit : WorkUnit.values()) {
      done += (double) counted(unit) * costs.nanos(unit);
    }
    return Math.min(MOST_FRACTION, done / Math.max(1, workload.nanos(1)));
  }

  /** Lets the query be stopped in work that is too small to count. */
  void checkpoint() {
    checkpoint.run();
  }

  void count(WorkUnit unit, long count) {
    checkpoint.run();
    counts.merge(unit, count, Long::sum);
  }

  /** Returns what a loop calls with the number of each row, which takes so many plain steps. */
  IntConsumer rowCounter(int steps) {
    return row -> {
      if (row % ROWS_AT_ONCE == ROWS_AT_ONCE - 1) {
        count(WorkUnit.PLAIN_STEP, (long) ROWS_AT_ONCE * steps);
      }
    };
  }

  long counted(WorkUnit unit) {
    return counts.getOrDefault(unit, 0L);
  }
}
