package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * When a request must have ended. Thread-safe.
 *
 * <p>Most requests are one query that is sent at once, and the backend times that. So the timer is
 * set only when a request has something else to wait for.
 */
final class Deadline {
  private final EngineClock clock;
  private final Execution<?> execution;
  private long start;
  private @Nullable Future<?> timer;
  private boolean lifted;

  Deadline(EngineClock clock, Execution<?> execution) {
    this.clock = clock;
    this.execution = execution;
    this.start = clock.nanoTime();
  }

  /** The request's time-out, which is zero if it has none. */
  Duration timeout() {
    return execution.request.attributes().timeoutInForce();
  }

  /** Sets the timer, unless it is set or the deadline is lifted. */
  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
  synchronized void enforce() {
    if (timer != null || lifted) {
      return;
    }
    Duration timeout = timeout();
    lifted = timeout.isZero() || timeout.isNegative();
    if (!lifted) {
      Future<?> set =
          clock.schedule(
              () -> execution.abort(new DriverTimeoutException("Query timed out after " + timeout)),
              TimeUnit.NANOSECONDS.convert(timeout) - (clock.nanoTime() - start));
      timer = set;
      execution.whenComplete((result, error) -> set.cancel(false));
    }
  }

  /** Lets the request take any time, until {@link #restart}. */
  synchronized void lift() {
    lifted = true;
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  /** Gives the request its whole time-out again. */
  synchronized void restart() {
    lifted = false;
    start = clock.nanoTime();
  }
}
