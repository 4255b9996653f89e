package io.blindsum.privatequery.internal.wire;

import java.util.function.Consumer;

/** A provider as an analyst sees it: in this process, or across HTTP. Thread-safe. */
public interface Channel {
  /**
   * Sends one request and returns its response. Interrupting the thread abandons the request.
   *
   * @param progress takes a query's reports on the calling thread, and may throw to abandon it
   * @throws Rejection if the provider will not serve it
   */
  byte[] exchange(ProviderCall call, byte[] request, Consumer<byte[]> progress);

  /** Sends one request, and ignores any reports. */
  default byte[] exchange(ProviderCall call, byte[] request) {
    return exchange(call, request, report -> {});
  }

  /** Gives up the connection, if there is one, and with it the calls in progress. */
  default void abort() {}
}
