package io.blindsum.seal;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LatticeSchemeTest {
  private static final byte[] SEED = new byte[32];
  private static final List<BigInteger> VALUES =
      List.of(
          ZERO,
          BigInteger.valueOf(-123),
          BigInteger.valueOf(Long.MIN_VALUE),
          TEN.pow(200).subtract(ONE));

  @ParameterizedTest
  @EnumSource
  void should_add_subtract_negate_and_scale_exactly(LatticeParameters parameters) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(parameters, SEED)) {
      BigInteger other = BigInteger.valueOf(7_685_212_333L);
      LatticeCiphertext second = scheme.encrypt(other);
      for (BigInteger value : VALUES) {
        LatticeCiphertext first = scheme.encrypt(value);

        assertThat(scheme.decrypt(first)).isEqualTo(value);
        assertThat(scheme.decrypt(scheme.add(first, second))).isEqualTo(value.add(other));
        assertThat(scheme.decrypt(scheme.subtract(first, second))).isEqualTo(value.subtract(other));
        assertThat(scheme.decrypt(scheme.negate(first))).isEqualTo(value.negate());
        assertThat(scheme.decrypt(scheme.multiply(second, value))).isEqualTo(value.multiply(other));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void should_change_the_residues_but_not_the_value_on_refresh(LatticeParameters parameters) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(parameters, SEED)) {
      LatticeCiphertext ciphertext = scheme.encrypt(TEN);
      LatticeCiphertext refreshed = scheme.refresh(ciphertext);

      assertThat(scheme.decrypt(refreshed)).isEqualTo(TEN);
      assertThat(Arrays.equals(refreshed.residues(), ciphertext.residues())).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CKKS_PRODUCTS", "BGV_PRODUCTS"})
  void should_multiply_ciphertexts_between_linear_steps(LatticeParameters parameters) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(parameters, SEED);
        LatticeScheme writer = LatticeScheme.withPublicKey(parameters, scheme.publicKey())) {
      BigInteger factor = BigInteger.valueOf(Long.MAX_VALUE);
      LatticeCiphertext three = scheme.encrypt(BigInteger.valueOf(3));
      for (BigInteger value : VALUES) {
        LatticeCiphertext product =
            scheme.multiply(scheme.add(writer.encrypt(value), three), writer.encrypt(factor));
        AdditiveScheme.Sum<LatticeCiphertext> sum = scheme.newSum();
        sum.add(three);
        sum.addMultiple(scheme.refresh(product), TWO);
        sum.add(three);
        sum.addPlain(BigInteger.valueOf(-5));

        assertThat(scheme.decrypt(sum.result()))
            .isEqualTo(value.add(BigInteger.valueOf(3)).multiply(factor).shiftLeft(1).add(ONE));
      }
      assertThat(scheme.decrypt(scheme.multiply(scheme.subtract(three, three), three))).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void should_stay_exact_until_it_refuses(LatticeParameters parameters) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(parameters, SEED);
        LatticeScheme writer = LatticeScheme.withPublicKey(parameters, scheme.publicKey())) {
      for (LatticeScheme source : List.of(scheme, writer)) {
        assertDoublesUntilRefused(
            scheme, source.encrypt(BigInteger.valueOf(-9)), c -> scheme.add(c, c));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CKKS_PRODUCTS", "BGV_PRODUCTS"})
  void should_refuse_products_that_are_too_deep(LatticeParameters parameters) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(parameters, SEED)) {
      LatticeCiphertext two = scheme.encrypt(TWO);

      assertDoublesUntilRefused(scheme, two, c -> scheme.multiply(c, two));
    }
  }

  @Test
  void should_refuse_more_digits_than_there_are_coefficients() {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(LatticeParameters.BGV, SEED)) {
      LatticeCiphertext longest = scheme.encrypt(TEN.pow(4095));

      assertThat(scheme.decrypt(longest)).isEqualTo(TEN.pow(4095));
      assertThatThrownBy(() -> scheme.encrypt(TEN.pow(4096))).hasMessageContaining("bound");
      assertThatThrownBy(() -> scheme.multiply(longest, TEN)).hasMessageContaining("bound");
      assertThatThrownBy(() -> scheme.multiply(longest, TEN.pow(5000)))
          .hasMessageContaining("bound");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CKKS", "BGV", "CKKS_COMPACT", "BGV_COMPACT"})
  void should_refuse_what_its_key_or_parameters_cannot_do(LatticeParameters parameters) {
    byte[] otherSeed = Arrays.copyOf(new byte[] {1}, 32);
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(parameters, SEED);
        LatticeScheme writer = LatticeScheme.withPublicKey(parameters, scheme.publicKey());
        LatticeScheme stranger = LatticeScheme.withSecretKey(parameters, otherSeed);
        LatticeScheme larger = LatticeScheme.withSecretKey(LatticeParameters.BGV_PRODUCTS, SEED)) {
      LatticeCiphertext one = writer.encrypt(ONE);

      assertThatThrownBy(() -> writer.decrypt(one)).hasMessage("A public key cannot decrypt");
      assertThatThrownBy(() -> stranger.decrypt(one)).hasMessageContaining("another key");
      assertThatThrownBy(() -> scheme.multiply(one, one)).hasMessageContaining("_PRODUCTS");
      assertThatThrownBy(() -> larger.negate(one)).hasMessageContaining("given to BGV_PRODUCTS");
      assertThatThrownBy(() -> LatticeScheme.withPublicKey(parameters, larger.publicKey()))
          .hasMessageContaining("wrong length");
      assertThatThrownBy(() -> LatticeScheme.withSecretKey(parameters, new byte[31]))
          .hasMessageContaining("32 random bytes");
    }
  }

  private static void assertDoublesUntilRefused(
      LatticeScheme scheme, LatticeCiphertext start, UnaryOperator<LatticeCiphertext> step) {
    BigInteger first = scheme.decrypt(start);
    assertThatThrownBy(
            () -> {
              LatticeCiphertext ciphertext = start;
              for (int steps = 1; steps < 64; steps++) {
                ciphertext = step.apply(ciphertext);
                assertThat(scheme.decrypt(ciphertext)).isEqualTo(first.shiftLeft(steps));
              }
            })
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining("might not decrypt exactly");
  }
}
