package io.blindsum.core.paillier;

import java.math.BigInteger;

/** Unsigned numbers in the byte order of GMP's limbs. */
final class LittleEndian {
  private LittleEndian() {}

  static byte[] write(BigInteger number, int length) {
    byte[] big = number.toByteArray();
    byte[] little = new byte[length];
    for (int i = 0; i < Math.min(length, big.length); i++) {
      little[i] = big[big.length - 1 - i];
    }
    return little;
  }

  static BigInteger read(byte[] little, int offset, int length) {
    byte[] big = new byte[length];
    for (int i = 0; i < length; i++) {
      big[i] = little[offset + length - 1 - i];
    }
    return new BigInteger(1, big);
  }
}
