package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;

/**
 * Integers as polynomials in X = 10. A whole value would not fit one coefficient, but its digits
 * do, and adding or multiplying the polynomials adds or multiplies the values with no carries.
 */
final class DigitPolynomials {
  private DigitPolynomials() {}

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

  /**
   * Rounds a decrypted polynomial, which removes all of CKKS's noise, and returns its value at 10.
   *
   * @throws BlindsumException unless the first {@code length} coefficients are within the limit and
   *     the rest are zero. Under another key, or after damage, they are all random.
   */
  static BigInteger evaluate(double[] coefficients, int length, double limit) {
    BigInteger value = BigInteger.ZERO;
    for (int i = coefficients.length - 1; i >= 0; i--) {
      double coefficient = Math.rint(coefficients[i]);
      if (Math.abs(coefficient) > (i < length ? limit : 0)) {
        throw new BlindsumException("the ciphertext is damaged, or was made under another key");
      }
      if (i < length) {
        value = value.multiply(BigInteger.TEN).add(BigInteger.valueOf((long) coefficient));
      }
    }
    return value;
  }
}
