package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.RequestThrottlingException;
import io.blindsum.internal.value.ByteRow;
import java.util.concurrent.CompletableFuture;

/** Bounds the requests that the engine holds for one reason, and their bytes. Thread-safe. */
final class Backlog {
  static final int MOST_REQUESTS = 10_000;
  static final long MOST_BYTES = 32 << 20;

  private final String reason;
  private int requests;
  private long bytes;

  /** Takes what the requests wait for, as in "to be encrypted". */
  Backlog(String reason) {
    this.reason = reason;
  }

  /**
   * Counts a request until something ends.
   *
   * @throws RequestThrottlingException if there is no room for it
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Leaving cannot fail.
  void admit(Request<?> request, CompletableFuture<?> until) {
    long size = sizeOf(request);
    synchronized (this) {
      if (requests == MOST_REQUESTS || (requests > 0 && bytes + size > MOST_BYTES)) {
        throw throttled(
            requests
                + " statements of "
                + (bytes >> 20)
                + " MB in all are waiting "
                + reason
                + ". The limits are "
                + MOST_REQUESTS
                + " and "
                + (MOST_BYTES >> 20)
                + " MB");
      }
      requests++;
      bytes += size;
    }
    until.whenComplete((result, error) -> leave(size));
  }

  private synchronized void leave(long size) {
    requests--;
    bytes -= size;
  }

  static RequestThrottlingException throttled(String cause) {
    return new RequestThrottlingException(
        cause + ". Nothing was sent. Keep fewer statements in flight, and try again");
  }

  private static long sizeOf(Request<?> request) {
    long size = 0;
    for (Invocation statement : request.statements()) {
      size += statement.prepared() == null ? statement.text().length() : 0;
      size += ByteRow.bytesIn(statement.values());
      size += ByteRow.bytesIn(statement.namedValues().values());
    }
    return size;
  }
}
