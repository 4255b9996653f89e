package io.blindsum.privatequery.internal.wire;

/** A provider as an analyst sees it: in this process, or across HTTP. Thread-safe. */
public interface Channel {
  /**
   * Sends one request and returns its response.
   *
   * @throws Rejection if the provider will not serve it
   */
  byte[] exchange(ProviderCall call, byte[] request);
}
