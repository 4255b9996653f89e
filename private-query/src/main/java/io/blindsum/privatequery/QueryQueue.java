package io.blindsum.privatequery;

import io.blindsum.privatequery.internal.plan.QueryWorkload;
import io.blindsum.privatequery.internal.plan.WorkMeter;
import io.blindsum.privatequery.internal.wire.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs queries one at a time, in the order of their arrival, each on threads of its own. The thread
 * that brings a query only reports on it. When a report fails or that thread is interrupted, the
 * query leaves the queue, or stops at its next unit of work. Thread-safe.
 */
final class QueryQueue implements AutoCloseable {
  /** A closed connection shows at the second report after it. */
  private static final long REPORT_MILLIS = 250;

  /** The part of its estimated time that a query which has waited spends on a last check. */
  private static final int LAST_CHECK_DIVISOR = 20;

  private final String kind;
  private final ProviderLimits limits;

  /** One for each query, of which the first runs. Guarded by this. */
  private final List<Object> places = new ArrayList<>();

  private volatile boolean closed;

  /** Takes the word for its queries in a refusal. */
  QueryQueue(String kind, ProviderLimits limits) {
    this.kind = kind;
    this.limits = limits;
  }

  static Rejection stopping() {
    return new Rejection(Rejection.STOPPED, "The provider is stopping.");
  }

  /**
   * Returns the result of the work, whose estimate is reported before it starts.
   *
   * @throws Rejection if the queue is full or closed, or the work overruns
   */
  byte[] run(
      QueryEstimate estimate,
      QueryWorkload workload,
      Function<WorkMeter, byte[]> work,
      Consumer<QueryProgress> progress) {
    Object place = enter();
    try {
      awaitTurn(place, estimate, progress);
      return supervise(estimate, workload, work, progress);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Rejection(Rejection.STOPPED, "The query was interrupted.");
    } finally {
      leave(place);
    }
  }

  private void awaitTurn(Object place, QueryEstimate estimate, Consumer<QueryProgress> progress)
      throws InterruptedException {
    int ahead = ahead(place, 0);
    progress.accept(new QueryProgress(estimate, ahead, 0));
    if (ahead > 0) {
      while (ahead > 0) {
        ahead = ahead(place, REPORT_MILLIS);
        progress.accept(new QueryProgress(estimate, ahead, 0));
      }
      // If the analyst has only just left, it takes one more report to show.
      Thread.sleep(Math.min(REPORT_MILLIS, estimate.time().toMillis() / LAST_CHECK_DIVISOR));
      progress.accept(new QueryProgress(estimate, 0, 0));
    }
  }

  private byte[] supervise(
      QueryEstimate estimate,
      QueryWorkload workload,
      Function<WorkMeter, byte[]> work,
      Consumer<QueryProgress> progress)
      throws InterruptedException {
    long start = System.nanoTime();
    AtomicBoolean abandoned = new AtomicBoolean();
    WorkMeter meter =
        new WorkMeter(
            () -> {
              if (abandoned.get()) {
                throw new CancellationException();
              }
              checkOpen();
              limits.checkRunningTime(Duration.ofNanos(System.nanoTime() - start), estimate);
            });
    ForkJoinPool workers = newWorkers(workload.threads());
    CompletableFuture<byte[]> result =
        CompletableFuture.supplyAsync(() -> work.apply(meter), workers);
    try {
      while (true) {
        try {
          return result.get(REPORT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          progress.accept(new QueryProgress(estimate, 0, (int) (100 * meter.fractionOf(workload))));
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } finally {
      // The next query starts only when this one has let go of its memory.
      abandoned.set(true);
      workers.shutdown();
      result.handle((answer, failure) -> true).join();
    }
  }

  /** No thread is added for one that waits, since the estimate of memory counts the threads. */
  private static ForkJoinPool newWorkers(int threads) {
    return new ForkJoinPool(
        threads,
        ForkJoinPool.defaultForkJoinWorkerThreadFactory,
        null,
        false,
        threads,
        threads,
        1,
        saturated -> true,
        1,
        TimeUnit.MINUTES);
  }

  private synchronized Object enter() {
    checkOpen();
    if (places.size() == limits.queueLength()) {
      throw new Rejection(
          Rejection.BUSY,
          "The queue is full: its limit for %s queries is %d. Try again later, or have the provider raise --queue."
              .formatted(kind, limits.queueLength()));
    }
    Object place = new Object();
    places.add(place);
    return place;
  }

  /** Returns the queries before a place. If there are any, it first waits a while for a change. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops, and reports between the waits.
  private synchronized int ahead(Object place, long millis) throws InterruptedException {
    if (places.indexOf(place) > 0) {
      TimeUnit.MILLISECONDS.timedWait(this, millis);
    }
    checkOpen();
    return places.indexOf(place);
  }

  private synchronized void leave(Object place) {
    places.remove(place);
    notifyAll();
  }

  private void checkOpen() {
    if (closed) {
      throw stopping();
    }
  }

  /** Turns the waiting queries away, and stops the running one at its next unit of work. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }
}
