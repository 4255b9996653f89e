package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Integers as polynomials in X = 10. A whole value would not fit one coefficient, but its digits
 * do, and adding or multiplying the polynomials adds or multiplies the values with no carries.
 */
final class DigitPolynomials {
  static final long[] ZERO = {};

  /** The largest magnitude of a {@link #balanced} digit. */
  static final int BALANCED_DIGIT = 5;

  private static final long[] MINUS_ONE = {-1};

  private DigitPolynomials() {}

  /** Returns the decimal digits, lowest first, each with the value's sign. Zero has none. */
  static long[] of(BigInteger value) {
    if (value.signum() == 0) {
      return ZERO;
    }
    String text = value.abs().toString();
    long[] digits = new long[text.length()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (long) value.signum() * (text.charAt(digits.length - 1 - i) - '0');
    }
    return digits;
  }

  static BigInteger valueOf(long[] digits) {
    BigInteger value = BigInteger.ZERO;
    for (int i = digits.length - 1; i >= 0; i--) {
      value = value.multiply(BigInteger.TEN).add(BigInteger.valueOf(digits[i]));
    }
    return value;
  }

  /**
   * Carries until every digit is from -5 to 4. The result has the same value, and is no shorter.
   */
  static long[] balanced(long[] digits) {
    long[] result = digits.clone();
    long carry = 0;
    for (int i = 0; i < result.length || carry != 0; i++) {
      if (i == result.length) {
        result = Arrays.copyOf(result, i + 1);
      }
      long digit = result[i] + carry;
      carry = Math.floorDiv(digit + BALANCED_DIGIT, 10);
      result[i] = digit - 10 * carry;
    }
    return result;
  }

  /** Returns sum + left · right, with no carries. */
  static long[] plusProduct(long[] sum, long[] left, long[] right) {
    int length = left.length == 0 || right.length == 0 ? 0 : left.length + right.length - 1;
    long[] result = Arrays.copyOf(sum, Math.max(sum.length, length));
    for (int shift = 0; shift < right.length; shift++) {
      for (int i = 0; i < left.length; i++) {
        result[shift + i] += left[i] * right[shift];
      }
    }
    return result;
  }

  static long[] minus(long[] total, long[] term) {
    return plusProduct(total, term, MINUS_ONE);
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
