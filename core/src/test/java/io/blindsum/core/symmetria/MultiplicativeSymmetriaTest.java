package io.blindsum.core.symmetria;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.junit.jupiter.api.Test;

class MultiplicativeSymmetriaTest {
  private final MultiplicativeSymmetria scheme = MultiplicativeSymmetria.fromSeed(Cells.seed(1));

  private MultiplicativeSymmetria.Ciphertext encrypt(long value) {
    return scheme.encrypt(BigInteger.valueOf(value));
  }

  @Test
  void should_multiply_raise_and_divide_signed_values() {
    assertThat(scheme.decrypt(encrypt(-6).multiply(encrypt(7)))).isEqualTo(-42);
    assertThat(scheme.decrypt(encrypt(-3).power(BigInteger.valueOf(5)))).isEqualTo(-243);
    assertThat(scheme.decrypt(encrypt(-3).power(BigInteger.TWO))).isEqualTo(9);
    assertThat(scheme.decrypt(encrypt(-3).power(BigInteger.ZERO))).isEqualTo(1);
    assertThat(scheme.decrypt(scheme.refresh(encrypt(-42).multiply(encrypt(-7).inverse()))))
        .isEqualTo(6);
  }

  @Test
  void should_hold_the_largest_value_and_refuse_zero() {
    BigInteger limit = BigInteger.ONE.shiftLeft(2046);
    BigInteger lowest = BigInteger.ONE.subtract(limit);
    assertThat(scheme.decrypt(scheme.encrypt(lowest))).isEqualTo(lowest);
    assertThatThrownBy(() -> scheme.encrypt(limit)).isInstanceOf(BlindsumException.class);
    assertThatThrownBy(() -> encrypt(0)).hasMessageContaining("not zero");
  }

  @Test
  void should_not_show_a_values_residue_class() {
    BigInteger prime = DHStandardGroups.rfc3526_2048.getP();
    Predicate<BigInteger> isSquare =
        number -> number.modPow(prime.shiftRight(1), prime).equals(BigInteger.ONE);
    assertThat(isSquare.test(BigInteger.valueOf(11))).isFalse();
    assertThat(List.of(encrypt(4).value(), encrypt(11).value(), encrypt(-4).value()))
        .allMatch(isSquare);
  }
}
