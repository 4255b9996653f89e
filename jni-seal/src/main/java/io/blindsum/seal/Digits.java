package io.blindsum.seal;

import java.math.BigInteger;

/**
 * Integers as polynomials in X = 10. A whole value would not fit one coefficient, but its digits
 * do, and adding or multiplying the polynomials adds or multiplies the values with no carries.
 */
final class Digits {
  private Digits() {}

  /** Returns the decimal digits, lowest first, each with the value's sign. Zero has none. */
  static int[] of(BigInteger value) {
    if (value.signum() == 0) {
      return new int[0];
    }
    String text = value.abs().toString();
    int[] digits = new int[text.length()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = value.signum() * (text.charAt(digits.length - 1 - i) - '0');
    }
    return digits;
  }

  /** Returns the polynomial's value at 10. */
  static BigInteger evaluate(long[] coefficients) {
    BigInteger value = BigInteger.ZERO;
    for (int i = coefficients.length - 1; i >= 0; i--) {
      value = value.multiply(BigInteger.TEN).add(BigInteger.valueOf(coefficients[i]));
    }
    return value;
  }
}
