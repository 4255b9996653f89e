package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnCipherTest {
  private static final Keyring KEYRING = Keyring.generate();
  private static final CellEngine ENGINE = CellEngine.create(KEYRING);

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  static List<ColumnSpec> kinds() {
    return List.of(
        Cells.sealed(), Cells.equality(), Cells.summable("symmetria"), Cells.summable("paillier"));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void should_round_trip_in_a_cell_of_the_stated_size(ColumnSpec spec) {
    for (long value : new long[] {0, -123, 0x80, 7_685_212_333L, Long.MIN_VALUE, Long.MAX_VALUE}) {
      ByteBuffer cell = Cells.seal(ENGINE.column(spec), value);
      assertThat(cell.remaining()).isEqualTo(CellFormat.of(spec).cellSize(8));
      ColumnSpec reader = spec.isEquality() ? spec : Cells.sealed();
      assertThat(ENGINE.column(reader).open(cell, Cells.ROW).getLong()).isEqualTo(value);
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void should_fail_if_any_byte_is_changed_added_or_cut(ColumnSpec spec) {
    ColumnCipher cipher = ENGINE.column(spec);
    ByteBuffer cell = Cells.seal(cipher, 1000);
    for (int i = 0; i < cell.limit(); i++) {
      for (ByteBuffer bad :
          List.of(Cells.flipped(cell, i, 1), Cells.flipped(cell, i, 0x80), cell.slice(0, i))) {
        assertThatThrownBy(() -> cipher.open(bad, Cells.ROW)).isInstanceOf(BlindsumException.class);
      }
    }
    ByteBuffer longer = ByteBuffer.wrap(Arrays.copyOf(Cells.bytes(cell), cell.limit() + 1));
    assertThatThrownBy(() -> cipher.open(longer, Cells.ROW)).isInstanceOf(BlindsumException.class);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void should_not_open_under_another_column_or_type(ColumnSpec spec) {
    ByteBuffer cell = Cells.seal(ENGINE.column(spec), 5);
    for (ColumnSpec other :
        List.of(
            ColumnSpec.builder("shop.orders.tax", "bigint").build(),
            ColumnSpec.builder(Cells.CONTEXT, "double").build())) {
      assertThatThrownBy(() -> ENGINE.column(other).open(cell, Cells.ROW))
          .hasMessageContaining(other.context());
    }
  }

  @Test
  void should_name_the_column_and_both_ids_for_the_wrong_keyring() {
    Keyring other =
        Stream.generate(Keyring::generate)
            .filter(k -> !k.id().equals(KEYRING.id()))
            .findFirst()
            .orElseThrow();
    ByteBuffer cell = Cells.seal(ENGINE.column(Cells.sealed()), 5);
    assertThatThrownBy(() -> CellEngine.create(other).column(Cells.sealed()).open(cell, Cells.ROW))
        .hasMessageContainingAll(Cells.CONTEXT, KEYRING.id(), other.id());
  }

  @Test
  void should_give_two_clients_different_ids_but_equal_equality_cells() {
    CellEngine first = CellEngine.create(KEYRING);
    CellEngine second = CellEngine.create(KEYRING);
    ColumnSpec spec = Cells.summable("symmetria");
    assertThat(Cells.seal(first.column(spec), 5).slice(12, 16))
        .isNotEqualTo(Cells.seal(second.column(spec), 5).slice(12, 16));
    assertThat(Cells.seal(first.column(Cells.equality()), 5))
        .isEqualTo(Cells.seal(second.column(Cells.equality()), 5))
        .isNotEqualTo(Cells.seal(second.column(Cells.equality()), 6));
  }

  @ParameterizedTest
  @CsvSource({"symmetria, 200000, 32", "paillier, 5000, 768"})
  void should_never_repeat_a_summand_of_one_value(String scheme, int count, int length) {
    ColumnCipher cipher = ENGINE.column(Cells.summable(scheme));
    List<ByteBuffer> cells =
        IntStream.range(0, count).parallel().mapToObj(i -> Cells.seal(cipher, 1)).toList();
    assertThat(
            cells.stream().map(cell -> Cells.number(cell, length, length / 2)).distinct().count())
        .isEqualTo(count);
    assertThat(Cells.sum(cipher, cells)).isEqualTo(count);
  }

  @ParameterizedTest
  @CsvSource({"symmetria, 32", "paillier, 768"})
  void should_fail_a_sum_with_a_damaged_summand(String scheme, int length) {
    ColumnCipher cipher = ENGINE.column(Cells.summable(scheme));
    ByteBuffer cell = Cells.seal(cipher, -99);
    ByteBuffer other = Cells.seal(cipher, 9);
    assertThat(Cells.sum(cipher, List.of(cell, other, other))).isEqualTo(-81);
    for (int i = cell.limit() - length; i < cell.limit(); i += length / 32) {
      List<ByteBuffer> cells = List.of(other, Cells.flipped(cell, i, 4));
      assertThatThrownBy(() -> Cells.sum(cipher, cells)).hasMessageContaining("damaged");
    }
  }

  @ParameterizedTest
  @CsvSource({"symmetria, 86", "paillier, 1024"})
  void should_sum_up_to_the_limit_and_refuse_past_it(String scheme, int bits) {
    ColumnCipher cipher = ENGINE.column(Cells.summable(scheme));
    ByteBuffer value = ByteBuffer.allocate(8);
    for (BigInteger limit :
        List.of(BigInteger.ONE.shiftLeft(bits), BigInteger.ONE.shiftLeft(bits).negate())) {
      BigInteger inside = limit.subtract(BigInteger.valueOf(limit.signum()));
      ByteBuffer cell = cipher.seal(value, Summand.of(inside), Cells.ROW);
      assertThat(Cells.sum(cipher, List.of(cell, cell))).isEqualTo(inside.add(inside));
      assertThatThrownBy(() -> cipher.seal(value, Summand.of(limit), Cells.ROW))
          .hasMessageContainingAll(Cells.CONTEXT, "2^" + bits);
    }
  }

  @Test
  void should_fit_a_symmetria_bigint_in_96_bytes() {
    assertThat(Cells.seal(ENGINE.column(Cells.summable("symmetria")), 1).remaining())
        .isLessThanOrEqualTo(96);
  }

  @Test
  void should_round_text_lengths_up() {
    ColumnCipher cipher = ENGINE.column(ColumnSpec.builder("shop.orders.note", "text").build());
    Set<Integer> sizes = new HashSet<>();
    Random random = new Random(1);
    for (int length = 0; length < 1024; length++) {
      byte[] text = new byte[length];
      random.nextBytes(text);
      ByteBuffer cell = cipher.seal(ByteBuffer.wrap(text), null, Cells.ROW);
      assertThat(cipher.open(cell, Cells.ROW)).isEqualTo(ByteBuffer.wrap(text));
      sizes.add(cell.remaining());
    }
    assertThat(sizes).hasSize(24);
  }

  @Test
  void should_refuse_a_value_longer_than_the_fixed_length() {
    assertThatThrownBy(
            () -> ENGINE.column(Cells.sealed()).seal(ByteBuffer.allocate(9), null, Cells.ROW))
        .hasMessageContaining("8 bytes");
  }

  @Test
  void should_read_any_kind_of_buffer_and_leave_it_unmoved() {
    ColumnCipher cipher = ENGINE.column(Cells.sealed());
    ByteBuffer value = ByteBuffer.allocateDirect(11).putLong(3, 42).position(3);
    ByteBuffer cell = cipher.seal(value, null, Cells.ROW);
    ByteBuffer framed =
        ByteBuffer.allocateDirect(cell.remaining() + 5)
            .position(5)
            .put(cell)
            .position(5)
            .asReadOnlyBuffer();
    assertThat(cipher.open(framed, Cells.ROW).getLong()).isEqualTo(42);
    assertThat(List.of(value.position(), framed.position())).containsExactly(3, 5);
  }

  @Test
  void should_draw_a_new_stream_before_the_counter_runs_out() {
    ColumnCipher cipher = ENGINE.column(Cells.summable("symmetria"));
    CellWriter writer =
        new RandomisedWriter(
            cipher.spec(), cipher.currentHeader(), new EngineKeys(KEYRING, () -> KEYRING), 3);
    byte[] padded = Padding.pad(ByteBuffer.allocate(8).putLong(0, 2), 9);
    List<ByteBuffer> cells =
        IntStream.range(0, 3000)
            .parallel()
            .mapToObj(i -> ByteBuffer.wrap(writer.write(padded, Summand.of(2), Cells.ROW)))
            .toList();
    assertThat(cells)
        .allMatch(
            cell ->
                cell.getInt(CellLayout.COUNTER) < 3 && cipher.open(cell, Cells.ROW).getLong() == 2);
    assertThat(cells.stream().map(cell -> cell.slice(12, 16)).distinct().count()).isEqualTo(3000);
    assertThat(Cells.sum(cipher, cells)).isEqualTo(6000);
  }

  @Test
  void should_refuse_to_seal_once_closed() {
    CellEngine engine = CellEngine.create(KEYRING);
    ColumnCipher cipher = engine.column(Cells.sealed());
    Cells.seal(cipher, 1);
    engine.close();
    assertThatThrownBy(() -> Cells.seal(cipher, 1)).hasMessageContaining("closed");
  }
}
