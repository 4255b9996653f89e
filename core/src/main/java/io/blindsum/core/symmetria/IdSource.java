package io.blindsum.core.symmetria;

import io.blindsum.core.internal.Epoch;
import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Ids that no other source gives: a random stream for each {@link Epoch}, and a counter.
 * Thread-safe.
 */
final class IdSource {
  private static final long STREAM_IDS = 0xffff_ffffL;

  private @Nullable Epoch epoch;
  private long high;
  private long low;
  private long left;

  synchronized IdWeights.Id next() {
    // Under the lock no other thread can take the id, so the epoch may be checked first.
    Epoch now = Epoch.current();
    if (left == 0 || now != epoch) {
      epoch = now;
      ByteBuffer stream = ByteBuffer.wrap(Primitives.randomBytes(Long.BYTES + Integer.BYTES));
      high = stream.getLong();
      low = (long) stream.getInt() << Integer.SIZE;
      left = STREAM_IDS;
    }
    left--;
    return new IdWeights.Id(high, low++);
  }
}
