package io.blindsum.core.sum;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartialSumTest {
  private static final Keyring FIRST = Keyring.generate();
  private static final Keyring ROTATED = FIRST.rotate().activate();

  @ParameterizedTest
  @ValueSource(strings = {"symmetria", "paillier"})
  void should_add_across_merges_bytes_scales_key_versions_and_repeats(String scheme) {
    ColumnSpec column = column(scheme, 2);
    byte[] empty = PartialSum.withPublicKeys(ROTATED).toBytes();
    List<ByteBuffer> cells = new ArrayList<>(seal(FIRST, column, 150, -25, 1));
    cells.addAll(seal(ROTATED, column(scheme, 3), 1001, 2));
    ColumnSpec former =
        ColumnSpec.builder("a.b.c", "decimal")
            .summable("paillier", "direct", 0)
            .options(Map.of("modulus-bits", "2048"))
            .build();
    cells.addAll(seal(ROTATED, column("symmetria", 0), 3));
    cells.addAll(seal(FIRST, former, 4));
    cells.add(cells.get(0));

    PartialSum total = PartialSum.fromBytes(empty);
    for (List<ByteBuffer> share :
        List.of(cells.subList(0, 2), cells.subList(2, 2), cells.subList(2, 8))) {
      PartialSum part = PartialSum.fromBytes(empty);
      share.forEach(part::add);
      total.merge(PartialSum.fromBytes(part.toBytes()));
    }

    assertThat(total.count()).isEqualTo(8);
    assertThat(total.schemes()).containsExactlyInAnyOrder("symmetria", "paillier");
    assertThat(PartialSum.fromBytes(empty).schemes()).isEmpty();
    assertThat(total.decrypt(ROTATED, column)).isEqualTo(new BigDecimal("10.763"));
  }

  @Test
  void should_give_zero_for_no_cell() {
    assertThat(new PartialSum().decrypt(FIRST, column("symmetria", 2))).isZero();
  }

  @Test
  void should_keep_consecutive_ids_as_one_run() {
    PartialSum sum = new PartialSum();
    seal(FIRST, column("symmetria", 0), new long[5000]).forEach(sum::add);

    assertThat(sum.toBytes()).hasSizeLessThan(120);
  }

  @Test
  void should_keep_scattered_ids_in_under_two_bytes_each_and_join_them_when_all_have_come() {
    ColumnSpec column = column("symmetria", 0);
    List<ByteBuffer> cells =
        new ArrayList<>(seal(FIRST, column, LongStream.range(0, 20_000).toArray()));
    Collections.shuffle(cells, new Random(1));
    PartialSum total = new PartialSum();
    for (int start = 0; start < cells.size(); start += 1000) {
      PartialSum part = new PartialSum();
      cells.subList(start, start + 1000).forEach(part::add);
      assertThat(part.toBytes()).hasSizeBetween(900, 1500);
      total.merge(PartialSum.fromBytes(part.toBytes()));
    }

    assertThat(total.toBytes()).hasSizeLessThan(200);
    assertThat(total.decrypt(FIRST, column)).isEqualTo("199990000");
  }

  @Test
  void should_keep_paillier_cells_apart_until_it_meets_their_public_key() {
    ColumnSpec column = column("paillier", 1);
    List<ByteBuffer> cells = seal(FIRST, column, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    PartialSum keyless = new PartialSum();
    cells.forEach(keyless::add);
    PartialSum folded = PartialSum.withPublicKeys(FIRST).newEmpty();
    cells.forEach(folded::add);

    assertThat(keyless.toBytes()).hasSizeGreaterThan(10 * 768);
    assertThat(folded.toBytes()).hasSizeLessThan(2 * 768 + 60);
    assertThat(PartialSum.fromBytes(keyless.toBytes()).decrypt(FIRST, column)).isEqualTo("5.5");
    for (List<PartialSum> order : List.of(List.of(keyless, folded), List.of(folded, keyless))) {
      PartialSum merged = new PartialSum();
      order.forEach(merged::merge);
      assertThat(merged.toBytes()).hasSizeLessThan(2 * 768 + 60);
      assertThat(merged.decrypt(FIRST, column)).isEqualTo("11.0");
    }
  }

  @Test
  void should_limit_the_paillier_cells_that_it_keeps_apart() {
    ByteBuffer cell = seal(FIRST, column("paillier", 0), 1).get(0);
    PartialSum sum = new PartialSum();
    Collections.nCopies(65_536, cell).forEach(sum::add);

    assertThatThrownBy(() -> sum.add(cell)).hasMessageContaining("at most 65536 Paillier cells");
    assertThat(sum.count()).isEqualTo(65_536);
  }

  @Test
  void should_refuse_what_it_cannot_add_and_stay_as_it_was() {
    ColumnSpec column = column("symmetria", 0);
    ByteBuffer good = seal(FIRST, column, 5).get(0);
    PartialSum sum = new PartialSum();
    sum.add(good);

    Map.of(
            "no summand", seal(FIRST, ColumnSpec.builder("a.b.c", "decimal").build(), 1).get(0),
            "damaged", good.slice(0, 40),
            "too short", ByteBuffer.allocate(3))
        .forEach(
            (cause, cell) ->
                assertThatThrownBy(() -> sum.add(cell))
                    .isInstanceOf(BlindsumException.class)
                    .hasMessageContaining(cause));
    assertThatThrownBy(() -> sum.merge(sum)).hasMessageContaining("itself");
    assertThat(sum.decrypt(FIRST, column)).isEqualTo("5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"symmetria", "paillier"})
  void should_name_the_column_of_a_damaged_cell(String scheme) {
    ColumnSpec column = column(scheme, 0);
    ByteBuffer cell = seal(FIRST, column, 5).get(0);
    cell.put(cell.limit() - 20, (byte) ~cell.get(cell.limit() - 20));
    PartialSum sum = PartialSum.withPublicKeys(FIRST);
    sum.add(cell);

    assertThatThrownBy(() -> sum.decrypt(FIRST, column))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining("a.b.c");
  }

  @Test
  void should_refuse_bytes_that_are_cut_short_or_changed() {
    ColumnSpec column = column("symmetria", 1);
    PartialSum sum = new PartialSum();
    seal(FIRST, column, 5, 6).forEach(sum::add);
    byte[] bytes = sum.toBytes();

    for (int i = 0; i < bytes.length; i++) {
      for (int flip : new int[] {1, 0x80}) {
        byte[] changed = bytes.clone();
        changed[i] ^= (byte) flip;
        assertThatThrownBy(() -> PartialSum.fromBytes(changed))
            .as("byte %d", i)
            .isInstanceOf(BlindsumException.class);
      }
      byte[] cut = Arrays.copyOf(bytes, i);
      assertThatThrownBy(() -> PartialSum.fromBytes(cut)).isInstanceOf(BlindsumException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "paillier, 1, 0, 1, true",
    "paillier, 0, 2, 2, true",
    "paillier, 770, 0, 1, false",
    "paillier, 1, 2, 2, false",
    "paillier, 1, 0, 2147483648, false",
    "symmetria, 0, 0, 0, true",
    "symmetria, 0, 2, 0, false",
    "symmetria, 0, 0, -1, false"
  })
  void should_refuse_well_formed_bytes_that_no_cells_add_up_to(
      String scheme, int modulusBytes, int factors, long count, boolean possible) {
    ByteBuffer out = ByteBuffer.allocate(1000).put((byte) 2);
    out.put(seal(FIRST, column(scheme, 0), 1).get(0).slice(0, CellHeader.LENGTH));
    out.putInt(modulusBytes).put("m".repeat(modulusBytes).getBytes(US_ASCII));
    out.putInt(1).put((byte) 1).putInt(0).putLong(count).putInt(factors);
    for (int i = 0; i < factors; i++) {
      out.putInt(1).put((byte) 3);
    }
    CRC32C crc = new CRC32C();
    crc.update(out.array(), 0, out.position());
    byte[] bytes = Arrays.copyOf(out.putInt((int) crc.getValue()).array(), out.position());

    if (possible) {
      assertThat(PartialSum.fromBytes(bytes).count()).isEqualTo(count);
    } else {
      assertThatThrownBy(() -> PartialSum.fromBytes(bytes)).hasMessageContaining("malformed");
    }
  }

  private static ColumnSpec column(String scheme, int scale) {
    return ColumnSpec.builder("a.b.c", "decimal").summable(scheme, "direct", scale).build();
  }

  private static List<ByteBuffer> seal(Keyring keyring, ColumnSpec column, long... summands) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      ColumnCipher cipher = engine.column(column);
      return Arrays.stream(summands)
          .mapToObj(each -> cipher.seal(ByteBuffer.allocate(1), Summand.of(each), Cells.ROW))
          .toList();
    }
  }
}
