package io.blindsum.core.internal;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Writes numbers in a radix. */
public final class RadixDigits {
  private RadixDigits() {}

  /** The digits of the value's magnitude, least first. Zero has none. */
  public static int[] of(BigInteger value, int radix) {
    BigInteger rest = value.abs();
    int[] digits = new int[rest.bitLength()];
    int count = 0;
    while (rest.bitLength() >= Long.SIZE) {
      BigInteger[] division = rest.divideAndRemainder(BigInteger.valueOf(radix));
      digits[count++] = division[1].intValue();
      rest = division[0];
    }
    for (long small = rest.longValue(); small != 0; small /= radix) {
      digits[count++] = (int) (small % radix);
    }
    return Arrays.copyOf(digits, count);
  }

  public static BigInteger power(int radix, int exponent) {
    return BigInteger.valueOf(radix).pow(exponent);
  }

  /** Both signs of each power that a 64-bit number has a digit for, each some number of times. */
  public static List<BigInteger> signedPowers(int radix, int copies) {
    List<BigInteger> powers = new ArrayList<>();
    for (int j = 0; power(radix, j).bitLength() <= Long.SIZE; j++) {
      powers.addAll(Collections.nCopies(copies, power(radix, j)));
      powers.addAll(Collections.nCopies(copies, power(radix, j).negate()));
    }
    return powers;
  }

  public static int requireRadix(int radix) {
    if (radix < 2) {
      throw new IllegalArgumentException("The radix must be at least 2");
    }
    return radix;
  }
}
