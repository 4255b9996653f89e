package io.blindsum.core.symmetria;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResidueTest {
  @Test
  void should_agree_with_big_integers_at_every_carry() {
    List<BigInteger> numbers = new ArrayList<>();
    for (int bits : new int[] {1, 63, 64, 126, 127, 128}) {
      for (int step = -2; step <= (bits == 128 ? -1 : 1); step++) {
        numbers.add(BigInteger.ONE.shiftLeft(bits).add(BigInteger.valueOf(step)));
      }
    }
    Random random = new Random(1);
    Stream.generate(() -> new BigInteger(128, random)).limit(60).forEach(numbers::add);
    for (BigInteger left : numbers) {
      for (BigInteger right : numbers) {
        Residue sum = raw(left);
        sum.add(right.shiftRight(64).longValue(), right.longValue());
        assertIs(sum, left.add(right));
        Residue difference = raw(left);
        difference.subtract(right.shiftRight(64).longValue(), right.longValue());
        assertIs(difference, left.subtract(right));
        Residue product = Residue.of(left.negate());
        product.addProduct(raw(left), raw(right));
        assertIs(product, left.multiply(right).subtract(left));
      }
    }
  }

  private static Residue raw(BigInteger number) {
    Residue residue = new Residue();
    residue.add(number.shiftRight(64).longValue(), number.longValue());
    return residue;
  }

  private static void assertIs(Residue actual, BigInteger expected) {
    assertThat(actual.toBigInteger()).isEqualTo(expected.mod(Residue.MODULUS));
  }
}
