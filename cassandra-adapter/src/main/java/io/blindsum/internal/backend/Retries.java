package io.blindsum.internal.backend;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedPredicate;
import dev.failsafe.function.CheckedSupplier;
import io.blindsum.core.BlindsumException;
import java.time.Duration;

/** How work on the cluster is repeated until it succeeds. */
public final class Retries {
  /** How long {@link #awaitSchema} waits. */
  public static final Duration SCHEMA_PATIENCE = Duration.ofSeconds(10);

  private Retries() {}

  /** Repeats an idempotent request after a transient failure, with pauses that double. */
  public static RetryPolicy<Object> withBackoff(
      int attempts, Duration firstPause, CheckedPredicate<Throwable> isTransient) {
    return RetryPolicy.builder()
        .handleIf(isTransient)
        .withMaxAttempts(attempts)
        .withBackoff(firstPause, firstPause.multipliedBy(128))
        .withJitter(0.25)
        .build();
  }

  /** Waits until a change of the schema shows, and returns whether it did. */
  public static boolean awaitSchema(CheckedSupplier<Boolean> shows) {
    return run(
        RetryPolicy.builder()
            .handleIf((shown, failure) -> Boolean.FALSE.equals(shown))
            .withDelay(Duration.ofMillis(200))
            .withMaxDuration(SCHEMA_PATIENCE)
            .withMaxRetries(-1)
            .build(),
        shows);
  }

  /** Runs work on this thread, and ends as its last attempt does. */
  public static <T> T run(RetryPolicy<Object> policy, CheckedSupplier<T> work) {
    try {
      return Failsafe.with(policy).get(work);
    } catch (FailsafeException e) {
      throw new BlindsumException("Interrupted", e);
    }
  }
}
