package io.blindsum.core.paillier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.n1analytics.paillier.PaillierPrivateKey;
import com.n1analytics.paillier.PaillierPublicKey;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PaillierTest {
  private static final PaillierSettings SMALL = new PaillierSettings(2_000_000, 0, false);
  private static final PaillierKey KEY =
      PaillierKey.fromSeed(Cells.seed(1), 2048, Gmp.bestArithmetic());
  private static final MaskKernel KERNEL = MaskKernel.of(KEY);

  @Test
  void should_run_on_gmp_here() {
    assertThat(Gmp.bestArithmetic()).isInstanceOf(GmpArithmetic.class);
  }

  @Test
  void should_give_the_remainders_of_the_jdk_at_the_edges_of_limbs() {
    List<BigInteger> edges =
        IntStream.of(1, 63, 64, 65, 128, 2048, 4096)
            .mapToObj(BigInteger.ONE::shiftLeft)
            .flatMap(
                power -> Stream.of(power.subtract(BigInteger.ONE), power, power.multiply(KEY.n())))
            .toList();
    for (BigInteger modulus : edges) {
      for (BigInteger edge : edges) {
        for (BigInteger number : List.of(edge, edge.negate(), BigInteger.ZERO)) {
          assertThat(KEY.arithmetic().remainder(number, modulus)).isEqualTo(number.mod(modulus));
        }
      }
    }
  }

  @Test
  void should_derive_primes_of_the_required_form() {
    BigInteger p = KEY.parts().get(0).root();
    BigInteger q = KEY.parts().get(1).root();
    assertThat(List.of(p, q))
        .allMatch(prime -> prime.isProbablePrime(40) && (prime.intValue() & 3) == 3);
    assertThat(p.subtract(BigInteger.ONE).gcd(q.subtract(BigInteger.ONE))).isEqualTo(2);
    assertThat(KEY.n().bitLength()).isEqualTo(2048);
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalar", "portable", "avx2", "ifma"})
  void should_match_plain_exponentiation_with_either_key(String name) {
    PaillierKey publicKey = PaillierKey.fromPublicBytes(KEY.publicBytes(), 2048, KEY.arithmetic());
    BigInteger largest = BigInteger.ONE.shiftLeft(512).subtract(BigInteger.ONE);
    for (PaillierKey key : List.of(KEY, publicKey)) {
      for (int[] shape : new int[][] {{1, 16}, {4, 1}, {7, 3}, {10, 7}}) {
        MaskPlan plan = new MaskPlan(Kernels.kernel(name, key), 512, shape[0], shape[1]);
        MaskTable table = new MaskTable(plan, plan::buildRow);
        for (BigInteger exponent :
            List.of(BigInteger.ZERO, largest, new BigInteger(512, new Random(shape[0])))) {
          assertThat(table.powers(List.of(exponent)).get(0).zero())
              .isEqualTo(key.maskBase().modPow(exponent, key.nSquared()));
        }
        table.free();
      }
    }
  }

  @Test
  void should_square_without_gmp_too() {
    PaillierKey javaKey = PaillierKey.fromSeed(Cells.seed(1), 2048, new JavaArithmetic());
    MaskPlan plan = new MaskPlan(new ScalarKernel(javaKey), 512, 3, 16);
    BigInteger exponent = new BigInteger(512, new Random(1));

    assertThat(new MaskTable(plan, plan::buildRow).powers(List.of(exponent)).get(0).zero())
        .isEqualTo(KEY.maskBase().modPow(exponent, KEY.nSquared()));
  }

  @ParameterizedTest
  @CsvSource({"512, 2000000", "1024, 4500000", "1536, 123500000", "1536, 16000000000"})
  void should_let_every_bit_of_the_exponent_choose_another_entry(int bits, long budget) {
    MaskPlan plan = MaskPlan.within(budget, KERNEL, bits);

    assertThat(plan.bytes()).isLessThanOrEqualTo(budget);
    assertThat(
            IntStream.rangeClosed(0, bits)
                .mapToObj(bit -> BigInteger.ONE.shiftLeft(bit).clearBit(bits))
                .map(exponent -> Arrays.toString(plan.entriesFor(exponent))))
        .doesNotHaveDuplicates();
  }

  @Test
  void should_refuse_to_finish_a_sum_twice_rather_than_touch_freed_memory() {
    try (Paillier scheme = new Paillier(KEY, SMALL)) {
      AdditiveScheme.Sum<PaillierCiphertext> sum = scheme.newSum();
      sum.add(scheme.encrypt(BigInteger.TEN));

      assertThat(scheme.decrypt(sum.result())).isEqualTo(10);
      assertThatThrownBy(sum::result).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void should_write_summands_that_javallier_decrypts() {
    Keyring keyring = Keyring.generate();
    byte[] seed = keyring.version(1).orElseThrow().deriveSecret("scheme", new byte[] {4});
    PaillierKey key = PaillierKey.fromSeed(seed, 3072, Gmp.bestArithmetic());
    BigInteger totient =
        key.n()
            .subtract(key.parts().get(0).root())
            .subtract(key.parts().get(1).root())
            .add(BigInteger.ONE);
    PaillierPrivateKey theirs = new PaillierPrivateKey(new PaillierPublicKey(key.n()), totient);
    try (CellEngine engine = CellEngine.create(keyring)) {
      for (String encoder : List.of("direct", "rache")) {
        ColumnCipher cipher =
            engine.column(Cells.summable("paillier", encoder, Map.of("ring-length", "0")));
        for (long value : new long[] {0, 7_685_212_333L, -123}) {
          BigInteger summand = Cells.number(Cells.seal(cipher, value), 768, 768);
          assertThat(theirs.raw_decrypt(summand)).isEqualTo(BigInteger.valueOf(value).mod(key.n()));
        }
      }
    }
  }

  @Test
  void should_give_the_same_key_tables_and_values_without_gmp() {
    PaillierKey javaKey = PaillierKey.fromSeed(Cells.seed(1), 2048, new JavaArithmetic());
    assertThat(javaKey.publicBytes()).isEqualTo(KEY.publicBytes());
    assertThat(new MaskPlan(new ScalarKernel(javaKey), 512, 10, 5).buildRowBytes(11))
        .isEqualTo(new MaskPlan(KERNEL, 512, 10, 5).buildRowBytes(11));
    try (Paillier java = new Paillier(javaKey, SMALL);
        Paillier gmp = new Paillier(KEY, SMALL)) {
      AdditiveScheme.Sum<PaillierCiphertext> sum = java.newSum();
      sum.add(java.encrypt(BigInteger.valueOf(-99)));
      sum.addMultiple(gmp.encrypt(BigInteger.valueOf(3)), BigInteger.valueOf(3));
      PaillierCiphertext total = java.refresh(sum.result());
      assertThat(gmp.decrypt(total)).isEqualTo(-90);
      assertThat(java.decrypt(total)).isEqualTo(-90);
    }
  }

  @Test
  void should_keep_both_tables_within_the_budget() {
    try (MaskSource masks = new MaskSource(KERNEL, new PaillierSettings(12_000_000, 0, false))) {
      masks.take();
      long starter = masks.tableBytes();
      masks.buildFullTable();
      assertThat(masks.tableBytes())
          .isGreaterThan(starter)
          .isLessThanOrEqualTo(12_000_000 - starter);
      assertThat(KEY.decrypt(masks.take().zero())).isZero();
    }
  }

  @Test
  void should_load_rows_built_elsewhere_and_refuse_those_of_another_key() {
    PaillierKey otherKey = PaillierKey.fromSeed(Cells.seed(2), 2048, Gmp.bestArithmetic());
    try (MaskSource builder = new MaskSource(new ScalarKernel(KEY), SMALL);
        MaskSource user = new MaskSource(KERNEL, SMALL);
        MaskSource other = new MaskSource(MaskKernel.of(otherKey), SMALL)) {
      user.load(builder::buildRow);
      assertThat(user.tableBytes()).isEqualTo((long) builder.rowCount() * builder.rowLength());
      assertThat(KEY.decrypt(user.take().zero())).isZero();
      assertThatThrownBy(() -> other.load(builder::buildRow)).hasMessageContaining("another key");
      assertThatThrownBy(() -> other.load(index -> new byte[3]))
          .hasMessageContaining("wrong length");
    }
  }

  @Test
  void should_encrypt_but_not_decrypt_with_the_public_key() {
    try (Paillier writer =
        Paillier.fromPublicKey(
            KEY.publicBytes(), Map.of("modulus-bits", "2048", "ring-length", "0"))) {
      PaillierCiphertext ciphertext = writer.encrypt(BigInteger.TEN);
      assertThat(KEY.decrypt(ciphertext.value())).isEqualTo(10);
      assertThatThrownBy(() -> writer.decrypt(ciphertext)).hasMessageContaining("cannot decrypt");
    }
  }

  @Test
  void should_refuse_numbers_that_are_not_ciphertexts() {
    PaillierCiphertext multipleOfN = new PaillierCiphertext(KEY.n());
    try (Paillier scheme = new Paillier(KEY, SMALL)) {
      assertThatThrownBy(() -> scheme.decrypt(multipleOfN)).isInstanceOf(BlindsumException.class);
      assertThatThrownBy(() -> scheme.negate(multipleOfN)).isInstanceOf(BlindsumException.class);
      assertThatThrownBy(() -> scheme.newSum().add(multipleOfN))
          .isInstanceOf(BlindsumException.class);
    }
  }

  @Test
  void should_fail_cleanly_once_closed() {
    Paillier scheme = new Paillier(KEY, new PaillierSettings(2_000_000, 4, false));
    scheme.encrypt(BigInteger.ONE);
    scheme.close();
    scheme.close();
    assertThatThrownBy(() -> scheme.encrypt(BigInteger.ONE)).hasMessageContaining("closed");
  }
}
