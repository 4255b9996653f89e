package io.blindsum;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.jspecify.annotations.Nullable;

/**
 * Gives equal requests one prepared statement, as the driver does. It keeps no statement that the
 * application has let go. Thread-safe.
 */
final class PreparedStatements {
  private record RequestKey(PrepareRequest request, @Nullable CqlIdentifier keyspace) {}

  private final Cache<RequestKey, ApplicationPrepared> statements =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  /**
   * The earlier statement for a request, unless a change of the schema has outdated it. Otherwise
   * the fresh one, which takes its place.
   */
  ApplicationPrepared intern(PrepareRequest request, ApplicationPrepared fresh) {
    return statements
        .asMap()
        .merge(
            new RequestKey(request, fresh.plan.keyspace()),
            fresh,
            (earlier, later) -> earlier.plan.isLike(later.plan) ? earlier : later);
  }
}
