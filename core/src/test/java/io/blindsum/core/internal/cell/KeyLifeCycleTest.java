package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KeyLifeCycleTest {
  private final Keyring first = Keyring.generate();
  private final Keyring second = first.rotate().activate();
  private final ColumnSpec spec = Cells.summable("symmetria");

  private static ByteBuffer seal(Keyring keyring, ColumnSpec spec, long value) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      return Cells.seal(engine.column(spec), value);
    }
  }

  @Test
  void should_write_a_new_version_only_once_it_is_active() {
    assertThat(CellHeader.of(seal(first.rotate(), spec, 1)).keyVersion()).isEqualTo(1);
    assertThat(CellHeader.of(seal(second, spec, 1)).keyVersion()).isEqualTo(2);
    assertThat(seal(second, Cells.equality(), 1)).isEqualTo(seal(first, Cells.equality(), 1));
  }

  @Test
  void should_read_and_sum_every_version() {
    ColumnCipher cipher = CellEngine.create(second).column(spec);
    for (Keyring keyring : List.of(first, second)) {
      ByteBuffer cell = seal(keyring, spec, 7);
      assertThat(cipher.open(cell, Cells.ROW).getLong()).isEqualTo(7);
      assertThat(Cells.sum(cipher, List.of(cell, seal(keyring, spec, 3)))).isEqualTo(10);
    }
  }

  @Test
  void should_have_a_key_at_hand_only_for_a_header_that_it_can_read() {
    ColumnCipher cipher = CellEngine.create(first).column(spec);
    ByteBuffer known = seal(first, spec, 7);
    ByteBuffer newer = seal(second, spec, 8);
    assertThat(cipher.hasKeyAtHand(known)).isFalse();

    cipher.open(known, Cells.ROW);
    assertThatThrownBy(() -> cipher.open(newer, Cells.ROW))
        .hasMessageContaining("no key version 2");

    assertThat(cipher.hasKeyAtHand(seal(first, spec, 9))).isTrue();
    assertThat(cipher.hasKeyAtHand(newer)).isFalse();
    assertThat(cipher.hasKeyAtHand(known.slice(0, CellHeader.LENGTH - 1))).isFalse();
  }

  @Test
  void should_order_cells_by_key_version_before_all_else() {
    byte[] older = new CellHeader(CellHeader.ROW_BOUND, 255, -1, 255, 255).toBytes();
    assertThat(
            Arrays.compareUnsigned(
                new CellHeader(CellHeader.ROW_BOUND, 256, 0, 1, 0).toBytes(), older))
        .isPositive();
  }

  @Test
  void should_say_which_version_is_missing() {
    assertThatThrownBy(
            () -> CellEngine.create(first).column(spec).open(seal(second, spec, 7), Cells.ROW))
        .hasMessageContainingAll("key version 2", "newest keyring");
    assertThatThrownBy(
            () ->
                CellEngine.create(second.retire(1))
                    .column(spec)
                    .open(seal(first, spec, 7), Cells.ROW))
        .hasMessageContainingAll("key version 1", "retired");
  }

  @Test
  void should_open_the_cells_of_a_writer_and_a_full_keyring_in_turn() {
    try (CellEngine full = CellEngine.create(second);
        CellEngine writer = CellEngine.create(full.writerKeyring(List.of(Cells.sealed())))) {
      for (int i = 0; i < 6; i++) {
        ByteBuffer cell = Cells.seal((i % 2 == 0 ? writer : full).column(Cells.sealed()), i);
        assertThat(full.column(Cells.sealed()).open(cell, Cells.ROW).getLong()).isEqualTo(i);
      }
    }
  }

  @Test
  void should_let_a_writer_write_but_not_read() {
    ColumnSpec paillier =
        Cells.summable("paillier", "rache", Map.of("ring-length", "0", "modulus-bits", "2048"));
    try (CellEngine full = CellEngine.create(second);
        CellEngine writer =
            CellEngine.create(full.writerKeyring(List.of(paillier, Cells.sealed())))) {
      for (ColumnSpec column : List.of(paillier, Cells.sealed())) {
        ByteBuffer cell = Cells.seal(writer.column(column), -7);
        assertThat(cell.remaining()).isEqualTo(CellFormat.of(column).cellSize(8) + 48);
        assertThat(full.column(column).open(cell, Cells.ROW).getLong()).isEqualTo(-7);
        assertThatThrownBy(() -> writer.column(column).open(cell, Cells.ROW))
            .hasMessageContaining("cannot read");
        assertThatThrownBy(() -> writer.column(column).folding(CellHeader.of(cell)))
            .hasMessageContaining("cannot read");
        for (int i = 0; i < cell.limit(); i++) {
          ByteBuffer bad = Cells.flipped(cell, i, 1);
          assertThatThrownBy(() -> full.column(column).open(bad, Cells.ROW))
              .isInstanceOf(BlindsumException.class);
        }
      }
      List<ByteBuffer> mixed =
          List.of(Cells.seal(writer.column(paillier), 4), Cells.seal(full.column(paillier), 6));
      assertThat(Cells.sum(full.column(paillier), mixed)).isEqualTo(10);
    }
  }

  @Test
  void should_refuse_a_cell_made_with_the_public_key_alone() {
    CellEngine full = CellEngine.create(first);
    String name = "hpke/" + Cells.CONTEXT;
    byte[] publicKey =
        full.writerKeyring(List.of(Cells.sealed())).versions().get(0).grant(name).orElseThrow();
    Keyring withoutMacKey =
        first.withOnlyGrants(Map.of(name, publicKey, "mac/" + Cells.CONTEXT, new byte[32]));
    assertThatThrownBy(
            () ->
                full.column(Cells.sealed()).open(seal(withoutMacKey, Cells.sealed(), 1), Cells.ROW))
        .hasMessageContaining("damaged");
  }

  @Test
  void should_keep_a_writer_to_the_columns_that_it_can_and_may_write() {
    CellEngine full = CellEngine.create(first);
    Keyring writer = full.writerKeyring(List.of(Cells.sealed()));
    for (ColumnSpec symmetric : List.of(spec, Cells.equality())) {
      assertThatThrownBy(() -> full.writerKeyring(List.of(symmetric)))
          .hasMessageContaining("also reads");
      assertThatThrownBy(() -> seal(writer, symmetric, 1)).hasMessageContaining("writer keyring");
    }
    assertThatThrownBy(() -> seal(writer, ColumnSpec.builder("a.b.c", "bigint").build(), 1))
        .hasMessageContaining("not exported");
    assertThatThrownBy(writer::rotate).hasMessageContaining("full keyring");
    assertThatThrownBy(() -> writer.versions().get(0).deriveSecret("seal", new byte[0]))
        .hasMessageContaining("cannot read");
  }

  @Test
  void should_keep_fingerprints_through_rotation_and_retirement() {
    byte[] data = {1, 2};
    assertThat(second.retire(1).fingerprint("rows", data))
        .isEqualTo(first.fingerprint("rows", data))
        .isNotEqualTo(first.fingerprint("other", data))
        .isNotEqualTo(Keyring.generate().fingerprint("rows", data));
  }
}
