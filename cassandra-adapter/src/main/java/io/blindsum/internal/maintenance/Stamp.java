package io.blindsum.internal.maintenance;

/**
 * When a Cassandra cell was written and when it expires.
 *
 * @param writeTime its timestamp, in whatever unit the application used
 * @param expiry seconds since the epoch, or {@link #NEVER}
 */
record Stamp(long writeTime, long expiry) {
  static final long NEVER = Long.MAX_VALUE;

  boolean expires() {
    return expiry != NEVER;
  }
}
