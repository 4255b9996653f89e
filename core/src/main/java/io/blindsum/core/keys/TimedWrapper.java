package io.blindsum.core.keys;

import static java.util.Objects.requireNonNullElse;

import io.blindsum.core.BlindsumException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Gives each call of a provider's wrapper a time limit. The call runs on a thread of its own, since
 * no client's own time-outs cover name look-ups, credentials and native code. Thread-safe.
 */
final class TimedWrapper implements KeyWrapper {
  private final KeyWrapper wrapper;
  private final String uri;
  private final Duration timeout;

  TimedWrapper(KeyWrapper wrapper, String uri, Duration timeout) {
    this.wrapper = wrapper;
    this.uri = uri;
    this.timeout = timeout;
  }

  @Override
  public byte[] wrap(byte[] key) {
    return call(() -> wrapper.wrap(key));
  }

  @Override
  public byte[] unwrap(byte[] wrapped) {
    return call(() -> wrapper.unwrap(wrapped));
  }

  private byte[] call(Callable<byte[]> operation) {
    FutureTask<byte[]> task = new FutureTask<>(operation);
    Thread thread = new Thread(task, "blindsum-key-wrapper");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw WrapperFailures.of(uri, requireNonNullElse(e.getCause(), e));
    } catch (TimeoutException e) {
      throw new BlindsumException(
          "%s timed out, with no full answer in %s s".formatted(uri, timeout.toSeconds()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("the wait for " + uri + " was interrupted");
    } finally {
      task.cancel(true);
    }
  }

  /** Whether a failure comes from a call that ran out of time. */
  static boolean timedOut(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null && (cause instanceof TimeoutException || timedOut(cause));
  }
}
