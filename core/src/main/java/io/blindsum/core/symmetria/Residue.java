package io.blindsum.core.symmetria;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * A number modulo the prime 2^127 - 1, in two words and changed in place, so that a cell's
 * arithmetic allocates nothing. Since 2^127 is 1, reducing is a shift and an addition. Not
 * thread-safe.
 */
final class Residue {
  static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);

  // Always below 2^127. The modulus itself may stand for zero until the number is written out.
  private long high;
  private long low;

  static Residue of(BigInteger number) {
    Residue residue = new Residue();
    residue.add(number);
    return residue;
  }

  void add(BigInteger number) {
    if (number.bitLength() < Long.SIZE) {
      long small = number.longValue();
      if (small < 0) {
        subtract(0, -small);
      } else {
        add(0, small);
      }
    } else {
      BigInteger reduced = number.mod(MODULUS);
      add(reduced.shiftRight(Long.SIZE).longValue(), reduced.longValue());
    }
  }

  /** Adds any unsigned 128-bit number. */
  void add(long otherHigh, long otherLow) {
    long sumLow = low + otherLow;
    long sumHigh = high + (otherHigh & Long.MAX_VALUE) + carry(low, otherLow, sumLow);
    long wrapped = (sumHigh >>> 63) + (otherHigh >>> 63);
    long foldedLow = sumLow + wrapped;
    long foldedHigh = (sumHigh & Long.MAX_VALUE) + carry(sumLow, wrapped, foldedLow);
    low = foldedLow + (foldedHigh >>> 63); // If this folds again, the low word is at most 1.
    high = foldedHigh & Long.MAX_VALUE;
  }

  /** Subtracts any unsigned 128-bit number. */
  void subtract(long otherHigh, long otherLow) {
    // The complement is 2^128 - 1 - x, which is 1 - x. The second addition takes the 1 away.
    add(~otherHigh, ~otherLow);
    add(Long.MAX_VALUE, -2L);
  }

  /** Adds the product of two residues. */
  void addProduct(Residue left, Residue right) {
    add(multiplyHigh(left.low, right.low), left.low * right.low);
    addMiddleProduct(left.low, right.high);
    addMiddleProduct(left.high, right.low);
    // This product stands at 2^128, which is 2.
    long topHigh = multiplyHigh(left.high, right.high);
    long topLow = left.high * right.high;
    add((topHigh << 1) | (topLow >>> 63), topLow << 1);
  }

  /** Adds a product that stands at 2^64, and is below 2^127. */
  private void addMiddleProduct(long left, long right) {
    add(left * right, multiplyHigh(left, right) << 1);
  }

  void writeTo(ByteBuffer target, int offset) {
    boolean zero = high == Long.MAX_VALUE && low == -1;
    target.putLong(offset, zero ? 0 : high).putLong(offset + Long.BYTES, zero ? 0 : low);
  }

  BigInteger toBigInteger() {
    ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
    writeTo(bytes, 0);
    return new BigInteger(bytes.array());
  }

  private static long carry(long left, long right, long sum) {
    return ((left & right) | ((left | right) & ~sum)) >>> 63;
  }

  private static long multiplyHigh(long left, long right) {
    return Math.multiplyHigh(left, right) + ((left >> 63) & right) + ((right >> 63) & left);
  }
}
