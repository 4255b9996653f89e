package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DigitPolynomialsTest {
  @Test
  void should_balance_digits_of_any_size_and_keep_the_value() {
    Random random = new Random(3);
    for (int round = 0; round < 1000; round++) {
      long bound = 1L << (1 + round % 20);
      long[] digits = random.longs(round % 40, -bound, bound).toArray();
      long[] balanced = DigitPolynomials.balanced(digits);

      assertThat(Arrays.stream(balanced).allMatch(digit -> digit >= -5 && digit <= 4)).isTrue();
      assertThat(valueOf(balanced)).isEqualTo(valueOf(digits));
      assertThat(valueOf(DigitPolynomials.minus(balanced, digits))).isZero();
    }
  }

  @Test
  void should_carry_into_a_new_digit() {
    assertThat(DigitPolynomials.balanced(DigitPolynomials.of(BigInteger.valueOf(397))))
        .containsExactly(-3, 0, 4);
    assertThat(DigitPolynomials.balanced(DigitPolynomials.of(BigInteger.valueOf(-99))))
        .containsExactly(1, 0, -1);
  }

  private static BigInteger valueOf(long[] digits) {
    double[] coefficients = Arrays.stream(digits).asDoubleStream().toArray();
    return DigitPolynomials.evaluate(coefficients, digits.length, Bounds.DIGIT_LIMIT);
  }
}
