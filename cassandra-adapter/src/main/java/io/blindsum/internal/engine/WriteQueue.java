package io.blindsum.internal.engine;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * The writes that are slow to encrypt, with threads of their own so that reads never wait behind
 * them. Thread-safe.
 *
 * <p>A queue that only had a length would fill until each write reached a thread just as it
 * expired, and then none would succeed. So it also refuses a write that it expects to hold for most
 * of its time-out.
 */
final class WriteQueue {
  /** The rest of a time-out is left for the server. */
  static final double MOST_OF_TIMEOUT = 0.75;

  /** A shorter queue refuses nothing, since one large batch can spoil the estimate. */
  static final int ALWAYS_QUEUED = 64;

  private static final double WEIGHT_OF_LATEST_STEP = 1.0 / 64;

  final ThreadPoolExecutor threads;
  private final EngineClock clock;
  private final Backlog backlog = new Backlog("to be encrypted or answered");
  private double stepNanos;
  private long steps;

  /** The oldest write goes first, so one with several steps waits in line only once. */
  private record QueuedStep(long since, Runnable work) implements Runnable, Comparable<QueuedStep> {
    @Override
    public void run() {
      work.run();
    }

    @Override
    public int compareTo(QueuedStep other) {
      return Long.signum(since - other.since);
    }
  }

  WriteQueue(EngineClock clock, Function<BlockingQueue<Runnable>, ThreadPoolExecutor> newPool) {
    this.clock = clock;
    this.threads = newPool.apply(new PriorityBlockingQueue<>());
  }

  /**
   * Makes room for a write.
   *
   * @throws RequestThrottlingException if there is none
   */
  void admit(Execution<?> write) {
    int queued = threads.getQueue().size();
    if (queued >= ALWAYS_QUEUED) {
      Duration timeout = write.deadline.timeout();
      double wait = stepNanos() * queued / threads.getCorePoolSize();
      if (!timeout.isZero() && wait > MOST_OF_TIMEOUT * TimeUnit.NANOSECONDS.convert(timeout)) {
        throw Backlog.throttled(
            "%d writes are waiting to be encrypted, which will take about %d ms. This one's time-out is %d ms"
                .formatted(queued, Math.round(wait / 1e6), timeout.toMillis()));
      }
    }
    backlog.admit(write);
  }

  /** Queues a step, which leaves the queue if its write ends first. */
  @SuppressWarnings("FutureReturnValueIgnored") // Removing cannot fail.
  void execute(Execution<?> write, Runnable work) {
    AtomicBoolean started = new AtomicBoolean();
    QueuedStep step =
        new QueuedStep(
            write.deadline.start(),
            () -> {
              started.set(true);
              if (!write.isDone()) {
                long start = clock.nanoTime();
                work.run();
                took(clock.nanoTime() - start);
              }
            });
    threads.execute(step);
    write.whenComplete(
        (result, error) -> {
          if (!started.get()) {
            threads.remove(step);
          }
        });
  }

  private synchronized void took(long nanos) {
    stepNanos += (nanos - stepNanos) * Math.max(WEIGHT_OF_LATEST_STEP, 1.0 / ++steps);
  }

  private synchronized double stepNanos() {
    return stepNanos;
  }
}
