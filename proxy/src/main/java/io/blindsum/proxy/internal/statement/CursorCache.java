package io.blindsum.proxy.internal.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.engine.Cursor;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The filters and aggregates that wait for a request for their next page. Starting again from the
 * paging state is as right, but fetches a page twice. Bounded and thread-safe.
 */
final class CursorCache {
  private static final Duration LIFETIME = Duration.ofMinutes(1);
  private static final int MARK = 0xb11d_a6c0;
  private static final int TAG_BYTES = Integer.BYTES + Long.BYTES;

  private final SecureRandom random = new SecureRandom();
  private final Cache<ClientInvocation, Cursor> cursors;

  CursorCache(MemoryLimits limits) {
    this.cursors =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .scheduler(Scheduler.systemScheduler())
            .maximumSize(limits.store() / (2 * PageSizer.PAGE_BYTES))
            .expireAfterWrite(LIFETIME)
            .build();
  }

  /**
   * Keeps a cursor for just this login and statement, with these values and options.
   *
   * @return the state for the client. It has a random tag, since a later run of the statement
   *     reaches the same state and must not get this run's rows
   */
  ByteBuffer put(ClientInvocation statement, ByteBuffer state, Cursor cursor) {
    ByteBuffer tagged =
        ByteBuffer.allocate(TAG_BYTES + state.remaining())
            .putInt(MARK)
            .putLong(random.nextLong())
            .put(state.duplicate())
            .flip();
    cursors.put(keyOf(statement, tagged), cursor);
    return tagged;
  }

  @Nullable Cursor take(ClientInvocation statement, ByteBuffer tagged) {
    return cursors.asMap().remove(keyOf(statement, tagged));
  }

  static boolean isTagged(ByteBuffer state) {
    return state.remaining() > TAG_BYTES && state.getInt(state.position()) == MARK;
  }

  /** The engine's own state. */
  static ByteBuffer untagged(ByteBuffer tagged) {
    return tagged.slice(tagged.position() + TAG_BYTES, tagged.remaining() - TAG_BYTES);
  }

  private static ClientInvocation keyOf(ClientInvocation statement, ByteBuffer tagged) {
    RequestOptions options = statement.options();
    return statement.with(options.forPage(tagged, options.pageSize()).withoutTimestamp());
  }
}
