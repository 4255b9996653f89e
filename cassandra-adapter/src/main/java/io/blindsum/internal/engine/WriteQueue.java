package io.blindsum.internal.engine;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The writes that are slow to encrypt. Thread-safe.
 *
 * <p>They have threads of their own, and only some are under way at once, so that reads find both a
 * thread and room on a connection.
 *
 * <p>A queue that only had a length would fill until each write reached a thread just as it
 * expired, and then none would succeed. So it also refuses a write that it expects to hold for most
 * of its time-out.
 */
@SuppressWarnings("CollectionUndefinedEquality") // A future equals only itself.
final class WriteQueue {
  /** Half of what the driver sends on one connection by default. */
  static final int MOST_UNDER_WAY = 512;

  /** The rest of a time-out is left for the server. */
  private static final double MOST_OF_TIMEOUT = 0.75;

  /** A shorter queue refuses nothing, since one large batch can spoil the estimate. */
  private static final int ALWAYS_QUEUED = 64;

  private static final double WEIGHT_OF_LATEST_GAP = 1.0 / 256;

  private final EngineClock clock;
  private final ThreadPoolExecutor threads;
  private final Backlog backlog = new Backlog("to be encrypted or answered");
  private final Map<Execution<?>, Runnable> waiting = new LinkedHashMap<>();
  private final Set<Execution<?>> underWay = new HashSet<>();

  /** Later steps go first, so that a write waits in line only once. */
  private final Queue<Runnable> laterSteps = new ArrayDeque<>();

  private int working;

  /** The mean time between two starts, while there are writes that wait. */
  private double gapNanos;

  private long gaps;
  private long lastStart;
  private boolean othersWaited;

  WriteQueue(EngineClock clock, ThreadPoolExecutor threads) {
    this.clock = clock;
    this.threads = threads;
  }

  /**
   * Makes room for a write.
   *
   * @throws RequestThrottlingException if there is none
   */
  void admit(Execution<?> write) {
    long wait = expectedWait();
    long timeout = wait == 0 ? 0 : TimeUnit.NANOSECONDS.convert(write.deadline.timeout());
    if (timeout > 0 && wait > MOST_OF_TIMEOUT * timeout) {
      throw Backlog.throttled(
          "The writes that wait to be encrypted will take about "
              + wait / 1_000_000
              + " ms, and this one's time-out is "
              + timeout / 1_000_000
              + " ms");
    }
    backlog.admit(write.request, write);
  }

  private synchronized long expectedWait() {
    return waiting.size() < ALWAYS_QUEUED ? 0 : (long) (gapNanos * waiting.size());
  }

  /** Queues a step, which must not throw. A write that ends leaves the queue. */
  @SuppressWarnings("FutureReturnValueIgnored") // Leaving cannot fail.
  void execute(Execution<?> write, Runnable step) {
    boolean first;
    synchronized (this) {
      first = !underWay.contains(write);
      if (first) {
        waiting.put(write, step);
      } else {
        laterSteps.add(step);
      }
    }
    if (first) {
      write.whenComplete((result, error) -> leave(write));
    }
    wakeThread();
  }

  synchronized int waiting() {
    return waiting.size();
  }

  private void leave(Execution<?> write) {
    synchronized (this) {
      waiting.remove(write);
      underWay.remove(write);
      othersWaited &= !waiting.isEmpty();
    }
    wakeThread();
  }

  private void wakeThread() {
    synchronized (this) {
      if (working == threads.getCorePoolSize() || !hasWork()) {
        return;
      }
      working++;
    }
    try {
      threads.execute(this::work);
    } catch (IllegalStateException closed) {
      failAll(closed);
    }
  }

  private void work() {
    for (Runnable step = take(); step != null; step = take()) {
      step.run();
    }
  }

  private boolean hasWork() {
    return !laterSteps.isEmpty() || (!waiting.isEmpty() && underWay.size() < MOST_UNDER_WAY);
  }

  private synchronized @Nullable Runnable take() {
    if (!hasWork()) {
      working--;
      return null;
    } else if (!laterSteps.isEmpty()) {
      return laterSteps.remove();
    }
    Execution<?> write = waiting.keySet().iterator().next();
    underWay.add(write);
    long now = clock.nanoTime();
    if (othersWaited) {
      gapNanos += (now - lastStart - gapNanos) * Math.max(WEIGHT_OF_LATEST_GAP, 1.0 / ++gaps);
    }
    lastStart = now;
    othersWaited = waiting.size() > 1;
    return waiting.remove(write);
  }

  private void failAll(IllegalStateException closed) {
    List<Execution<?>> writes;
    synchronized (this) {
      working--;
      writes = Stream.concat(waiting.keySet().stream(), underWay.stream()).toList();
      waiting.clear();
      laterSteps.clear();
    }
    writes.forEach(write -> write.completeExceptionally(closed));
  }
}
