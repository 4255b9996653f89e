package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One call of the application's, as a front hands it to the {@link Engine}. It is used by one
 * thread at a time.
 *
 * @param <T> what the front's callers get for a page
 */
public interface Request<T> {
  /** The one statement, or those of a batch. Each call gives the same list. */
  List<Invocation> statements();

  /** One of the protocol's batch types, or empty if this is no batch. */
  OptionalInt batchType();

  /** The keyspace of the tables that a text does not qualify. */
  @Nullable CqlIdentifier keyspace();

  /** A new copy of the attributes, the time-out among them. */
  Attributes attributes();

  /** The request's own timestamp, or else the next of the session's. */
  long takeTimestamp();

  /** Whether slow work may be done on the calling thread. */
  boolean mayBlock();

  /** Sends a request that has nothing to encrypt as it is, with this timestamp if there is one. */
  CompletionStage<T> forward(long timestamp);

  /** The caller's result. Its next page is what the cursor gives for the page's paging state. */
  T resultOf(Page page, Cursor cursor);

  /** A failure as the caller must see it. */
  Throwable failureOf(Throwable error);
}
