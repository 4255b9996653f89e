package io.blindsum.internal.rows;

/**
 * When a Cassandra cell was written and when it expires.
 *
 * @param writeTime its timestamp, in whatever unit the application used
 * @param expiry seconds since the epoch, or {@link #NEVER}
 */
public record CellTimes(long writeTime, long expiry) {
  static final long NEVER = Long.MAX_VALUE;

  /** Each table of a migration starts a TTL when the write reaches it, perhaps after a retry. */
  static final long SLACK_SECONDS = 60;

  /** Whether two expiries may come from one write. */
  public static boolean isClose(long expiry, long other) {
    return Math.abs(expiry - other) <= SLACK_SECONDS;
  }

  boolean expires() {
    return expiry != NEVER;
  }
}
