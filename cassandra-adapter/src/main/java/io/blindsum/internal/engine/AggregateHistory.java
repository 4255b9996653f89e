package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.plan.SumFunctions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAccumulator;

/** What a session's aggregates have learned for those that follow. Thread-safe. */
final class AggregateHistory {
  /** A permission or a server's setting may change, so a failure is not kept for ever. */
  static final Duration FAILURE_LIFETIME = Duration.ofMinutes(10);

  private final Backend backend;
  private final EngineClock clock;
  private final Map<CqlIdentifier, Long> failureTimes = new ConcurrentHashMap<>();
  private final LongAccumulator quickestAnswer = new LongAccumulator(Math::min, Long.MAX_VALUE);

  AggregateHistory(Backend backend, EngineClock clock) {
    this.backend = backend;
    this.clock = clock;
  }

  /** Whether a keyspace has the adding function, and it has not failed of late. */
  boolean hasFunctions(CqlIdentifier keyspace) {
    Long failed = failureTimes.get(keyspace);
    return SumFunctions.areIn(backend.schema(), keyspace)
        && (failed == null || clock.nanoTime() - failed > FAILURE_LIFETIME.toNanos());
  }

  /** Notes a failure, unless the schema explains it and so will also show when it is mended. */
  void functionsFailed(CqlIdentifier keyspace) {
    if (SumFunctions.areIn(backend.schema(), keyspace)) {
      failureTimes.put(keyspace, clock.nanoTime());
    }
  }

  /** The time that a request's rows took: what it has above the quickest request so far. */
  long withoutRoundTrip(long nanos) {
    quickestAnswer.accumulate(nanos);
    return nanos - quickestAnswer.get();
  }
}
