package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.SumFunctions;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAccumulator;

/** What a session's aggregates have learned for those that follow. Thread-safe. */
final class AggregateHistory {
  /** A new permission or server setting changes no schema, so a failure is not kept for ever. */
  static final Duration FAILURE_LIFETIME = Duration.ofMinutes(10);

  private record FunctionFailure(WeakReference<Schema> schema, long time) {}

  private final Backend backend;
  private final EngineClock clock;
  private final Map<CqlIdentifier, FunctionFailure> failures = new ConcurrentHashMap<>();
  private final LongAccumulator quickestAnswer = new LongAccumulator(Math::min, Long.MAX_VALUE);

  AggregateHistory(Backend backend, EngineClock clock) {
    this.backend = backend;
    this.clock = clock;
  }

  /** Whether a keyspace has the adding function, and it has not failed of late. */
  @SuppressWarnings("ReferenceEquality") // A schema is the same object until it changes.
  boolean hasFunctions(CqlIdentifier keyspace) {
    Schema schema = backend.schema();
    FunctionFailure failure = failures.get(keyspace);
    return SumFunctions.areIn(schema, keyspace)
        && (failure == null
            || failure.schema().get() != schema
            || clock.nanoTime() - failure.time() > FAILURE_LIFETIME.toNanos());
  }

  void functionsFailed(CqlIdentifier keyspace) {
    failures.put(
        keyspace, new FunctionFailure(new WeakReference<>(backend.schema()), clock.nanoTime()));
  }

  /** The time that a request's rows took: what it has above the quickest request so far. */
  long withoutRoundTrip(long nanos) {
    quickestAnswer.accumulate(nanos);
    return nanos - quickestAnswer.get();
  }
}
