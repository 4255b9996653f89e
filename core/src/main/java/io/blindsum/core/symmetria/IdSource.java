package io.blindsum.core.symmetria;

import io.blindsum.core.internal.Primitives;

/** Ids that no other source gives: a random stream and a counter. Thread-safe. */
final class IdSource {
  private static final long STREAM_IDS = 0xffff_ffffL;

  private long high;
  private long low;
  private long left;

  synchronized IdWeights.Id next() {
    if (left == 0) {
      high = Primitives.RANDOM.nextLong();
      low = (long) Primitives.RANDOM.nextInt() << Integer.SIZE;
      left = STREAM_IDS;
    }
    left--;
    return new IdWeights.Id(high, low++);
  }
}
