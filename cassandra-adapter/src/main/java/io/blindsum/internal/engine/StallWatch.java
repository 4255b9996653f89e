package io.blindsum.internal.engine;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Fails an aggregate that makes no progress for three of its time-outs. Thread-safe. */
final class StallWatch {
  static final int TIMEOUTS = 3;

  private final EngineClock clock;
  private final Duration timeout;
  private final AtomicInteger working = new AtomicInteger();
  private volatile long lastProgress;

  /** With a time-out of zero it waits for ever. */
  StallWatch(EngineClock clock, Duration timeout) {
    this.clock = clock;
    this.timeout = timeout;
  }

  /** Watches for as long as the application waits for a page. */
  void watch(CompletableFuture<?> page) {
    if (!timeout.isZero()) {
      progressed();
      AtomicReference<Future<?>> timer = new AtomicReference<>(page);
      check(page, timer);
      var unused = page.whenComplete((done, error) -> requireNonNull(timer.get()).cancel(false));
    }
  }

  void progressed() {
    lastProgress = clock.nanoTime();
  }

  /** Does work on the client that is progress however long it takes, such as decrypting. */
  <T> T whileDoing(Supplier<T> work) {
    working.incrementAndGet();
    try {
      return work.get();
    } finally {
      progressed();
      working.decrementAndGet();
    }
  }

  private void check(CompletableFuture<?> page, AtomicReference<Future<?>> timer) {
    long idle = working.get() > 0 ? 0 : clock.nanoTime() - lastProgress;
    long left = TimeUnit.NANOSECONDS.convert(timeout.multipliedBy(TIMEOUTS)) - idle;
    if (left <= 0) {
      page.completeExceptionally(
          new DriverTimeoutException(
              "Query timed out: the aggregate made no progress for %d times its time-out of %s"
                  .formatted(TIMEOUTS, timeout)));
    } else if (!page.isDone()) {
      timer.set(clock.schedule(() -> check(page, timer), left));
    }
  }
}
