package io.blindsum.loader.internal.table;

/**
 * A set of 64-bit hashes that takes ten bytes for each, in chunks that any collector can place. Not
 * thread-safe.
 */
final class HashSet64 {
  private static final int CHUNK_BITS = 14;
  private static final int CHUNK = 1 << CHUNK_BITS;

  private final long[][] chunks;
  private final int slots;
  private int size;

  HashSet64(long expected) {
    chunks = new long[(int) (bytesFor(expected) / Long.BYTES / CHUNK) + 1][CHUNK];
    slots = chunks.length * CHUNK;
  }

  static long bytesFor(long keys) {
    return 10 * keys;
  }

  /** Adds a hash, and returns whether it was there already. */
  boolean add(long hash) {
    long entry = hash == 0 ? 1 : hash;
    int slot = (int) (((hash >>> 32) * slots) >>> 32);
    while (true) {
      long[] chunk = chunks[slot >>> CHUNK_BITS];
      long found = chunk[slot & (CHUNK - 1)];
      if (found == entry) {
        return true;
      } else if (found == 0) {
        if (++size == slots) {
          throw new IllegalStateException("more keys than the survey counted");
        }
        chunk[slot & (CHUNK - 1)] = entry;
        return false;
      }
      slot = slot + 1 == slots ? 0 : slot + 1;
    }
  }
}
