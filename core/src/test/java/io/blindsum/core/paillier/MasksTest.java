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

  @Test
  void should_ask_for_half_the_modulus_unless_told_otherwise() {
    PaillierSettings defaults = PaillierSettings.of(Map.of());

    assertThat(defaults.exponentBits(PaillierSettings.modulusBits(Map.of()))).isEqualTo(1536);
    assertThat(PaillierSettings.of(Map.of("short-exponent", "true")).exponentBits(3072))
        .isEqualTo(512);
    try (MaskSource masks = new MaskSource(KEY, defaults)) {
      assertThat(masks.name()).matches("paillier-2048-private-a1024-w\\d+-p\\d+");
    }
  }

  @Test
  void should_vary_every_bit_of_an_exponent_and_use_it_whole() {
    MaskPlan plan = new MaskPlan(KEY, 1536, 3, 7);
    MaskTable table = new MaskTable(plan, plan::buildRow);

    // A fair bit stays the same in all of these with probability 2^-127.
    List<BigInteger> exponents = Stream.generate(table::randomExponent).limit(128).toList();

    assertThat(exponents.stream().reduce(BigInteger::or))
        .contains(ONE.shiftLeft(1536).subtract(ONE));
    assertThat(exponents.stream().reduce(BigInteger::and)).contains(ZERO);
    assertThat(table.power(exponents.get(0)))
        .isEqualTo(KEY.maskBase().modPow(exponents.get(0), KEY.nSquared()));
    table.free();
  }

  @ParameterizedTest
  @CsvSource({"1536, 13, 7", "1536, 16, 1", "1536, 1, 16", "1024, 13, 5", "512, 7, 15"})
  void should_choose_entries_that_add_up_to_the_exponent(int bits, int window, int passes) {
    MaskPlan plan = new MaskPlan(KEY, bits, window, passes);
    for (BigInteger exponent :
        List.of(ONE.shiftLeft(bits).subtract(ONE), new BigInteger(bits, new Random(window)))) {
      int[] entries = plan.entriesFor(exponent);

      BigInteger total = ZERO;
      for (int step = 0; step < entries.length; step++) {
        int squaringsLeft = passes - 1 - step / plan.groups();
        total = total.add(exponentOf(entries[step], plan).shiftLeft(squaringsLeft));
      }
      assertThat(total).isEqualTo(exponent);
    }
  }

  @ParameterizedTest
  @CsvSource({"13, 7, 543", "13, 7, 42", "5, 16, 19"})
  void should_lay_out_rows_as_the_docs_give(int window, int passes, int index) {
    PaillierKey publicKey = PaillierKey.fromPublicBytes(KEY.publicBytes(), 2048, KEY.arithmetic());
    int perRow = 1 << Math.min(window, 8);
    for (PaillierKey key : List.of(KEY, publicKey)) {
      MaskPlan plan = new MaskPlan(key, 1536, window, passes);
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
    BigInteger limit = ONE.shiftLeft(PaillierScheme.LIMIT_BITS);

    for (BigInteger value : List.of(ZERO, ONE, ONE.negate(), limit, limit.negate(), KEY.n())) {
      assertThat(new Mask(KEY, zero).encrypt(value))
          .isEqualTo(value.multiply(KEY.n()).add(ONE).multiply(zero).mod(KEY.nSquared()));
    }
  }

  @Test
  void should_never_repeat_a_mask_among_threads_while_the_table_is_replaced() {
    try (MaskSource masks = new MaskSource(KEY, new PaillierSettings(12_000_000, 16, true))) {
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

  /** The power of hs that docs/format.md gives an entry. */
  private static BigInteger exponentOf(int entry, MaskPlan plan) {
    int group = entry >> plan.window();
    return IntStream.range(0, plan.window())
        .filter(tooth -> ((entry >> tooth) & 1) == 1)
        .mapToObj(tooth -> ONE.shiftLeft(plan.passes() * (group * plan.window() + tooth)))
        .reduce(ZERO, BigInteger::add);
  }
}
