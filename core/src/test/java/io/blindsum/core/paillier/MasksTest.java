package io.blindsum.core.paillier;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A weak mask decrypts as well as a sound one, so no round trip shows these faults. */
class MasksTest {
  private static final PaillierKey KEY =
      PaillierKey.fromSeed(Cells.seed(1), 2048, Gmp.bestArithmetic());
  private static final MaskKernel KERNEL = MaskKernel.of(KEY);

  @Test
  void should_ask_for_half_the_modulus_unless_told_otherwise() {
    PaillierSettings defaults = PaillierSettings.of(Map.of());

    assertThat(defaults.exponentBits(PaillierSettings.modulusBits(Map.of()))).isEqualTo(1536);
    assertThat(PaillierSettings.of(Map.of("short-exponent", "true")).exponentBits(3072))
        .isEqualTo(512);
    try (MaskSource masks = new MaskSource(KERNEL, defaults)) {
      assertThat(masks.name()).matches("paillier-2048-private-a1024-w\\d+-p\\d+");
    }
  }

  @ParameterizedTest
  @CsvSource({"1536, 13, 7", "1536, 16, 1", "1536, 1, 16", "1024, 3, 7", "512, 7, 15"})
  void should_vary_each_bit_of_an_exponent_apart_from_all_others(int bits, int window, int passes) {
    MaskPlan plan = new MaskPlan(KERNEL, bits, window, passes);

    List<BigInteger> exponents =
        Stream.generate(() -> plan.randomEntries(8))
            .limit(bits / 8 + 8)
            .flatMap(List::stream)
            .map(entries -> exponentOf(entries, plan))
            .toList();

    // With 64 more uniform vectors than bits, some bit depends on others with probability 2^-64.
    BigInteger[] basis = new BigInteger[bits];
    for (BigInteger exponent : exponents) {
      assertThat(exponent.bitLength()).isLessThanOrEqualTo(bits);
      BigInteger rest = exponent;
      while (rest.signum() > 0 && basis[rest.bitLength() - 1] != null) {
        rest = rest.xor(basis[rest.bitLength() - 1]);
      }
      if (rest.signum() > 0) {
        basis[rest.bitLength() - 1] = rest;
      }
    }
    assertThat(basis).doesNotContainNull();
  }

  @ParameterizedTest
  @CsvSource({"scalar, 1", "portable, 8", "avx2, 4", "ifma, 8"})
  void should_keep_the_rest_of_a_batch_and_hand_each_mask_out_once(String name, int batch) {
    PaillierSettings noRing = new PaillierSettings(2_000_000, 0, true);
    try (MaskSource masks = new MaskSource(Kernels.kernel(name, KEY), noRing)) {
      masks.take();
      assertThat(masks.ringDepth()).isEqualTo(batch - 1);

      assertThat(Stream.generate(masks::take).limit(20).map(Mask::zero))
          .doesNotHaveDuplicates()
          .allMatch(zero -> KEY.decrypt(zero).signum() == 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"1536, 13, 7", "1536, 16, 1", "1536, 1, 16", "1024, 13, 5", "512, 7, 15"})
  void should_choose_entries_that_add_up_to_the_exponent(int bits, int window, int passes) {
    MaskPlan plan = new MaskPlan(KERNEL, bits, window, passes);
    for (BigInteger exponent :
        List.of(ONE.shiftLeft(bits).subtract(ONE), new BigInteger(bits, new Random(window)))) {
      assertThat(exponentOf(plan.entriesFor(exponent), plan)).isEqualTo(exponent);
    }
  }

  @ParameterizedTest
  @CsvSource({"13, 7, 543", "13, 7, 42", "5, 16, 19"})
  void should_lay_out_rows_as_the_docs_give(int window, int passes, int index) {
    PaillierKey publicKey = PaillierKey.fromPublicBytes(KEY.publicBytes(), 2048, KEY.arithmetic());
    int perRow = 1 << Math.min(window, 8);
    for (PaillierKey key : List.of(KEY, publicKey)) {
      MaskPlan plan = new MaskPlan(MaskKernel.of(key), 1536, window, passes);
      byte[] row = plan.buildRowBytes(index);

      for (int part = 0; part < key.parts().size(); part++) {
        BigInteger m = key.parts().get(part).root();
        int width = m.bitLength() / Byte.SIZE;
        for (int place : new int[] {0, 1, perRow / 3, perRow - 1}) {
          int offset = 2 * width * (part * perRow + place);
          BigInteger a = LittleEndian.read(row, offset, width);
          BigInteger b = LittleEndian.read(row, offset + width, width);
          assertThat(a.multiply(b.multiply(m).add(ONE)).mod(m.pow(2)))
              .isEqualTo(key.maskBase().modPow(exponentOf(index * perRow + place, plan), m.pow(2)));
        }
      }
    }
  }

  @Test
  void should_add_a_value_to_a_mask_as_the_formula_does() {
    BigInteger zero = KEY.maskBase().modPow(new BigInteger(1024, new Random(1)), KEY.nSquared());
    BigInteger limit = ONE.shiftLeft(PaillierFormats.LIMIT_BITS);

    for (BigInteger value : List.of(ZERO, ONE, ONE.negate(), limit, limit.negate(), KEY.n())) {
      assertThat(Mask.of(KEY, zero).encrypt(value))
          .isEqualTo(value.multiply(KEY.n()).add(ONE).multiply(zero).mod(KEY.nSquared()));
    }
  }

  @Test
  void should_never_repeat_a_mask_among_threads_while_the_table_is_replaced() {
    try (MaskSource masks = new MaskSource(KERNEL, new PaillierSettings(12_000_000, 16, true))) {
      List<BigInteger> taken =
          IntStream.range(0, 400)
              .parallel()
              .mapToObj(
                  turn -> {
                    if (turn == 50) {
                      masks.buildFullTable();
                    }
                    return masks.take().zero();
                  })
              .toList();

      assertThat(taken).doesNotHaveDuplicates();
      assertThat(KEY.decrypt(taken.stream().reduce(ONE, MasksTest::times))).isZero();
    }
  }

  private static BigInteger times(BigInteger left, BigInteger right) {
    return left.multiply(right).mod(KEY.nSquared());
  }

  private static BigInteger exponentOf(int[] entries, MaskPlan plan) {
    BigInteger total = ZERO;
    for (int step = 0; step < entries.length; step++) {
      int squaringsLeft = plan.passes() - 1 - step / plan.groups();
      total = total.add(exponentOf(entries[step], plan).shiftLeft(squaringsLeft));
    }
    return total;
  }

  /** The power of hs that docs/format.md gives an entry. */
  private static BigInteger exponentOf(int entry, MaskPlan plan) {
    int group = entry >> plan.window();
    return IntStream.range(0, plan.window())
        .filter(tooth -> ((entry >> tooth) & 1) == 1)
        .mapToObj(tooth -> ONE.shiftLeft(plan.passes() * (group * plan.window() + tooth)))
        .reduce(ZERO, BigInteger::add);
  }
}
