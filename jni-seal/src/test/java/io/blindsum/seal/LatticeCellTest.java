package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"ckks,1", "ckks,2", "bgv,1", "bgv,2"})
class LatticeCellTest {
  private static final BigInteger LARGEST = BigInteger.ONE.shiftLeft(128).subtract(BigInteger.ONE);
  private static final BigInteger PRIME = BigInteger.valueOf(Mersenne61.PRIME);

  private final Keyring keyring;
  @AutoClose private final CellEngine engine;
  private final Lanes lanes;
  private final String scheme;
  private final ColumnCipher cipher;

  LatticeCellTest(String scheme, int cellFormat) {
    this.keyring = Cells.keyring(cellFormat);
    this.engine = CellEngine.create(keyring);
    this.lanes = cellFormat == 1 ? Lanes.WIDE : Lanes.COMPACT;
    this.scheme = scheme;
    this.cipher = engine.column(Cells.column(scheme, "direct").build());
  }

  @Test
  void should_sum_cells_of_any_length_and_open_each() {
    BigInteger longer = LARGEST.negate();
    ByteBuffer longValue = ByteBuffer.allocate(100);
    byte[] longCell = cipher.seal(longValue, Summand.of(longer), Cells.ROW).array();
    List<byte[]> cells = List.of(Cells.seal(cipher, -99), Cells.seal(cipher, 9), longCell);

    assertThat(Cells.sum(cipher, cells).integer()).isEqualTo(longer.add(BigInteger.valueOf(-90)));
    assertThat(Cells.sum(cipher, List.of()).integer()).isZero();
    assertThat(cipher.open(ByteBuffer.wrap(cells.get(0)), Cells.ROW))
        .isEqualTo(ByteBuffer.wrap(new byte[] {-99}));
    assertThat(cipher.open(ByteBuffer.wrap(longCell), Cells.ROW)).isEqualTo(longValue);
  }

  @Test
  void should_be_a_multiple_of_the_prime_and_of_the_size_that_pages_expect() {
    byte[] cell = Cells.seal(cipher, 5);

    assertThat(new BigInteger(cell).mod(PRIME)).isZero();
    assertThat(cell).hasSize(cipher.largestCellSize(1));
    try (CellEngine rotated = CellEngine.create(keyring.rotate().activate())) {
      assertThat(cell).hasSize(rotated.column(cipher.spec()).largestCellSize(1));
    }
  }

  @Test
  void should_have_its_size_for_the_longest_padding_under_a_writer_keyring() {
    try (CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(cipher.spec())))) {
      ByteBuffer cell =
          writer.column(cipher.spec()).seal(ByteBuffer.allocate(136), Summand.of(1), Cells.ROW);

      assertThat(cell.remaining()).isEqualTo(lanes == Lanes.WIDE ? 131_413 : 19_493);
    }
  }

  @Test
  void should_be_exact_for_the_most_cells_of_the_largest_digits_from_either_key() {
    int most = Cells.folding(cipher).maxCells();
    BigInteger fives = new BigInteger("-" + "5".repeat(38));
    try (CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(cipher.spec())))) {
      for (ColumnCipher source : List.of(cipher, writer.column(cipher.spec()))) {
        for (BigInteger value : List.of(LARGEST, LARGEST.negate(), fives, fives.negate())) {
          byte[] cell = Cells.seal(source, value);

          assertThat(Cells.repeat(cipher, cell, most).integer())
              .isEqualTo(value.multiply(BigInteger.valueOf(most)));
          assertThat(cipher.open(ByteBuffer.wrap(cell), Cells.ROW))
              .isEqualTo(ByteBuffer.wrap(value.toByteArray()));
          assertThatThrownBy(() -> Cells.repeat(cipher, cell, most + 1))
              .hasMessageContaining(lanes == Lanes.WIDE ? "1048575" : "25000");
        }
      }
    }
    assertThatThrownBy(() -> Cells.seal(cipher, LARGEST.add(BigInteger.ONE)))
        .hasMessageContaining("2^128");
  }

  @Test
  void should_refuse_a_flipped_bit_anywhere_in_sums_and_in_reads() {
    byte[] good = Cells.seal(cipher, 4);
    byte[] cell = Cells.seal(cipher, 6);
    int[] places =
        IntStream.range(0, cell.length)
            .filter(i -> i < 100 || i >= cell.length - 130 || i % (cell.length / 31) == 0)
            .toArray();

    for (int place : places) {
      byte[] damaged = cell.clone();
      damaged[place] ^= (byte) (1 << (place % 8));
      assertRefused(List.of(good, damaged));
      assertThatThrownBy(() -> cipher.open(ByteBuffer.wrap(damaged), Cells.ROW))
          .isInstanceOf(BlindsumException.class);
    }
  }

  @Test
  void should_refuse_cells_that_are_cut_extended_or_empty() {
    byte[] good = Cells.seal(cipher, 4);
    byte[] cell = Cells.seal(cipher, 6);
    List<byte[]> damaged = new ArrayList<>();
    for (int change : new int[] {1, 8, 61, 8192, cell.length - 1, cell.length}) {
      damaged.add(Arrays.copyOf(cell, cell.length - change));
      damaged.add(Arrays.copyOf(cell, cell.length + change));
      damaged.add(Arrays.copyOfRange(cell, change, cell.length));
    }

    for (byte[] bad : damaged) {
      assertRefused(List.of(good, bad));
      assertRefused(List.of(bad));
    }
  }

  @Test
  void should_refuse_damage_that_keeps_the_residue() {
    byte[] cell = Cells.seal(cipher, 6);
    // Less than this would be noise in a compact CKKS cell, which then still has its value.
    BigInteger change = lanes == Lanes.WIDE ? PRIME : PRIME.multiply(BigInteger.valueOf(999));
    int rows = lanes == Lanes.WIDE ? 4 : 2;
    for (int row = 0; row < rows; row++) {
      int highest = (row < rows / 2 ? lanes.kept : lanes.residueCount() / rows) - 1;
      for (int coefficient : new int[] {lanes.digits, highest}) {
        int bytesAfter = lanes.length() - lanes.offset(row, coefficient) - Long.BYTES;
        byte[] damaged = new BigInteger(cell).add(change.shiftLeft(8 * bytesAfter)).toByteArray();

        assertThatThrownBy(() -> Cells.sum(cipher, List.of(damaged)))
            .hasMessageContaining("the ciphertext is damaged");
        assertThatThrownBy(() -> cipher.open(ByteBuffer.wrap(damaged), Cells.ROW))
            .hasMessageContaining("written for another row, column");
      }
    }
    byte[] otherTrailer = new BigInteger(cell).add(PRIME).toByteArray();
    assertThatThrownBy(() -> cipher.open(ByteBuffer.wrap(otherTrailer), Cells.ROW))
        .hasMessageContaining("damaged");
  }

  @Test
  void should_give_no_wrong_sum_for_a_damaged_digit_however_many_cells_it_hides_among() {
    BigInteger cell = new BigInteger(Cells.seal(cipher, 1));
    int count = 25_000;
    int lane = 8 * (lanes.length() - lanes.offset(0, 3) - Long.BYTES);

    for (int bit = 0; bit < 54; bit++) {
      // The second change keeps the residue, and lies before the summand.
      BigInteger damage = BigInteger.ONE.shiftLeft(lane + bit);
      BigInteger sum =
          cell.multiply(BigInteger.valueOf(count))
              .add(damage)
              .subtract(damage.shiftLeft(61 * ((8 * lanes.length() - lane) / 61 + 1)));

      try {
        assertThat(Cells.folding(cipher).decrypt(sum, count).integer()).isEqualTo(count);
      } catch (BlindsumException refused) {
        assertThat(refused).hasMessageContaining("the ciphertext is damaged");
      }
    }
  }

  @Test
  void should_refuse_a_mix_of_key_versions() {
    List<byte[]> cells = new ArrayList<>();
    Keyring rotated = keyring;
    for (int version = 1; version <= 3; version++, rotated = rotated.rotate().activate()) {
      try (CellEngine other = CellEngine.create(rotated)) {
        cells.add(Cells.seal(other.column(cipher.spec()), 1));
      }
    }

    assertThatThrownBy(() -> Cells.sum(cipher, cells)).hasMessageContaining("mixes cells");
  }

  @Test
  void should_name_the_header_of_an_earlier_versions_cells_however_many() {
    BigInteger sum = new BigInteger(Cells.seal(cipher, 1)).multiply(BigInteger.valueOf(100_000));
    try (CellEngine rotated = CellEngine.create(keyring.rotate().activate())) {
      assertThat(Cells.folding(rotated.column(cipher.spec())).header(sum, 100_000))
          .isEqualTo(cipher.currentHeader());
    }
  }

  @Test
  void should_name_the_header_of_cells_from_before_a_change_of_scale() {
    ColumnCipher rescaled =
        engine.column(Cells.column(scheme, "direct").summable(scheme, "direct", 4).build());
    List<byte[]> cells = List.of(Cells.seal(cipher, 1), Cells.seal(cipher, 2));

    assertThat(Cells.folding(rescaled).header(Cells.serverSum(cells), 2))
        .isEqualTo(cipher.currentHeader());
    assertThatThrownBy(() -> Cells.sum(rescaled, cells)).hasMessageContaining("scale");
  }

  @Test
  void should_refuse_cells_of_another_column() {
    ColumnSpec other =
        ColumnSpec.builder("shop.orders.tax", "varint").summable(scheme, "direct", 0).build();
    byte[] stray = Cells.seal(engine.column(other), 1);

    assertRefused(List.of(stray));
    assertRefused(List.of(stray, Cells.seal(cipher, 1)));
  }

  private void assertRefused(List<byte[]> cells) {
    assertThatThrownBy(() -> Cells.sum(cipher, cells)).isInstanceOf(BlindsumException.class);
  }
}
