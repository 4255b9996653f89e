package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import io.blindsum.seal.internal.SealEngine;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorCellTest {
  @AutoClose private final CellEngine engine = CellEngine.create(Keyring.generate());

  @Test
  void should_sum_element_by_element_with_no_trace_of_the_noise() {
    ColumnCipher cipher = engine.column(Cells.vectorColumn("ckks", 4));
    List<byte[]> cells = List.of(seal(cipher, 1, -2.5, 0, 3), seal(cipher, 4, 0.25, 0, -3));

    assertThat(Cells.sum(cipher, cells)).isEqualTo(Summand.of(new double[] {5, -2.25, 0, 0}));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 0x1p24})
  void should_keep_raw_noise_within_the_bound_under_either_key(double magnitude) {
    double[] vector = new Random(1).doubles(2048, -magnitude, magnitude).toArray();
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(LatticeParameters.CKKS, new byte[32]);
        LatticeScheme writer =
            LatticeScheme.withPublicKey(LatticeParameters.CKKS, scheme.publicKey())) {
      for (SealEngine source : List.of(scheme.engine(), writer.engine())) {
        long[] residues = source.encryptZero();
        scheme.arithmetic().addShifted(residues, source.encodeSlots(vector, Slots.SCALE), 1, 0);
        scheme.arithmetic().reduce(residues);
        double[] parts = scheme.engine().decryptSlots(residues, Slots.SCALE);

        for (int i = 0; i < parts.length; i++) {
          assertThat(parts[i]).isCloseTo(i % 2 == 0 ? vector[i / 2] : 0, within(0x1p-23));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 1025, (1 << 20) - 1})
  void should_round_a_sum_coarsely_and_within_the_stated_error(int count) {
    ColumnCipher cipher = engine.column(Cells.vectorColumn("ckks", 2048));
    double[] small = new Random(2).doubles(2048, -1, 1).toArray();
    double[] largest = new double[2048];
    Arrays.fill(largest, -0x1p24);

    for (double[] vector : List.of(small, largest)) {
      double[] sum = Cells.repeat(cipher, seal(cipher, vector), count).vector();
      for (int i = 0; i < sum.length; i++) {
        assertThat(sum[i]).isCloseTo(vector[i] * count, within(count * 1.1e-6));
        assertThat(Math.abs(sum[i] % Slots.step(count))).isZero();
      }
    }
    assertThat(Slots.step(count)).isGreaterThanOrEqualTo(8 * count * Slots.ERROR_PER_CELL);
  }

  @Test
  void should_refuse_damage_that_keeps_the_residue_even_with_every_slot_in_use() {
    ColumnCipher cipher = engine.column(Cells.vectorColumn("ckks", 2048));
    BigInteger change = BigInteger.valueOf(Mersenne61.PRIME).shiftLeft(8 * 8000);
    byte[] damaged = new BigInteger(seal(cipher, new double[2048])).add(change).toByteArray();

    assertThatThrownBy(() -> Cells.sum(cipher, List.of(damaged))).hasMessageContaining("slots");
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.NEGATIVE_INFINITY, 16_777_218})
  void should_refuse_an_element_that_cannot_be_summed(double element) {
    ColumnCipher cipher = engine.column(Cells.vectorColumn("ckks", 2));

    assertThatThrownBy(() -> seal(cipher, 1, element))
        .hasMessageContainingAll("shop.items.embedding", "element 1", "2^24");
  }

  @Test
  void should_refuse_columns_that_have_too_few_slots() {
    assertThatThrownBy(() -> CellFormat.of(Cells.vectorColumn("ckks", 2049)))
        .hasMessageContaining("at most 2048");
    assertThatThrownBy(() -> CellFormat.of(Cells.vectorColumn("bgv", 2)))
        .hasMessageContaining("ckks can");
  }

  private static byte[] seal(ColumnCipher cipher, double... vector) {
    return cipher
        .seal(ByteBuffer.allocate(4 * vector.length), Summand.of(vector), Cells.ROW)
        .array();
  }
}
