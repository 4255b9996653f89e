package io.blindsum.privatequery.internal.wire;

import java.util.Locale;

/** What an analyst can ask of a provider. */
public enum ProviderCall {
  /** A table's name, for its metadata. */
  METADATA(4 << 10),
  /** A shape, for what it would cost. */
  ESTIMATE(1 << 20),
  /** A route and its evaluation keys, for their id. */
  KEYS(80 << 20),
  /** A shape and its encrypted filter, for progress and then encrypted sums. */
  QUERY(ProviderCall.MOST_BYTES);

  /** The limit for any message, in either direction. */
  public static final int MOST_BYTES = 128 << 20;

  private final int mostBytes;

  ProviderCall(int mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** The limit for the request. */
  public int mostBytes() {
    return mostBytes;
  }

  public String path() {
    return "/v1/" + name().toLowerCase(Locale.ROOT);
  }
}
