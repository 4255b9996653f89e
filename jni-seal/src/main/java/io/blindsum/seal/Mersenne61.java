package io.blindsum.seal;

import java.nio.ByteBuffer;

/**
 * Big-endian numbers modulo the prime 2^61 - 1, the checksum that survives the server's addition.
 * Multiplying by a power of two only rotates a residue's 61 bits, so no division is needed.
 */
final class Mersenne61 {
  static final long PRIME = (1L << 61) - 1;

  private Mersenne61() {}

  /** Returns the residue of the unsigned number in bytes {@code from} up to {@code to}. */
  static long of(ByteBuffer bytes, int from, int to) {
    int words = from + (to - from) % Long.BYTES;
    long head = 0;
    for (int i = from; i < words; i++) {
      head = (head << Byte.SIZE) | Byte.toUnsignedInt(bytes.get(i));
    }
    // The residue stays below 2^61 + 16 in this loop, and is made canonical after it.
    long residue = head;
    for (int i = words; i < to; i += Long.BYTES) {
      long word = bytes.getLong(i);
      residue = fold(((residue << 3) & PRIME) + (residue >>> 58) + fold(word));
    }
    return residue % PRIME;
  }

  /** Returns the residue of two numbers written one after the other, given theirs. */
  static long join(long high, long low, int lowLength) {
    int bits = (int) ((long) lowLength * Byte.SIZE % 61);
    return ((((high << bits) & PRIME) | (high >>> (61 - bits))) + low) % PRIME;
  }

  static long negate(long residue) {
    return (PRIME - residue) % PRIME;
  }

  private static long fold(long word) {
    return (word & PRIME) + (word >>> 61);
  }
}
