package io.blindsum.privatequery.internal.plan;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs independent tasks on all cores: those of the caller's fork-join pool, or the common one. */
public final class ParallelTasks {
  private ParallelTasks() {}

  /** Returns the results in the order of the tasks' numbers. */
  public static <T> List<T> map(int tasks, IntFunction<T> task) {
    return IntStream.range(0, tasks).parallel().mapToObj(task).toList();
  }

  public static void run(int tasks, IntConsumer task) {
    IntStream.range(0, tasks).parallel().forEach(task);
  }
}
