package io.blindsum.proxy.internal.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.engine.Cursor;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The filters and aggregates that wait for their connection to ask for the next page. Starting
 * again from the paging state is as right, but fetches a page twice. Bounded and thread-safe.
 */
final class CursorCache {
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private record CursorKey(ClientSession connection, ClientInvocation next) {}

  private final Cache<CursorKey, Cursor> cursors;

  CursorCache(MemoryLimits limits) {
    this.cursors =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .scheduler(Scheduler.systemScheduler())
            .maximumSize(limits.store() / (2 * PageSizer.PAGE_BYTES))
            .expireAfterWrite(LIFETIME)
            .build();
  }

  /** Keeps a cursor for just this statement, with these values and options. */
  void put(ClientSession connection, ClientInvocation next, Cursor cursor) {
    cursors.put(keyOf(connection, next), cursor);
  }

  @Nullable Cursor take(ClientSession connection, ClientInvocation next) {
    return cursors.asMap().remove(keyOf(connection, next));
  }

  private static CursorKey keyOf(ClientSession connection, ClientInvocation next) {
    return new CursorKey(connection, next.with(next.options().withoutTimestamp()));
  }
}
