package io.blindsum.seal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells that releases have stored. If this test fails, mend the code: never the files. */
class FrozenCellTest {
  private static final BigInteger VALUE = new BigInteger("-1234567890123456789012");

  /** The row of the cells of format 2, whose key is the text "eu" and the int 7. */
  private static final RowKey ROW =
      RowKey.of(ByteBuffer.wrap("eu".getBytes(UTF_8)), ByteBuffer.wrap(new byte[] {0, 0, 0, 7}));

  @ParameterizedTest
  @CsvSource({"ckks,16", "bgv,17"})
  void should_open_an_old_cell_and_add_it_to_a_new_one(String scheme, int kind) throws Exception {
    byte[] old = frozen(scheme + ".cell");
    try (CellEngine engine = CellEngine.create(Cells.keyring(1))) {
      ColumnCipher cipher = engine.column(Cells.column(scheme, "direct").build());
      byte[] fresh = Cells.seal(cipher, 10);

      assertThat(cipher.open(ByteBuffer.wrap(old), Cells.ROW))
          .isEqualTo(ByteBuffer.wrap(VALUE.toByteArray()));
      assertThat(cipher.header(ByteBuffer.wrap(fresh)).kind()).isEqualTo(kind);
      assertThat(fresh).hasSameSizeAs(old);
      assertThat(Cells.sum(cipher, List.of(old, fresh)).integer())
          .isEqualTo(VALUE.add(BigInteger.TEN));
    }
  }

  @ParameterizedTest
  @CsvSource({"ckks,19", "bgv,20"})
  void should_open_and_add_cells_of_format_2_from_either_keyring(String scheme, int kind)
      throws Exception {
    ColumnSpec spec = Cells.column(scheme, "direct").build();
    byte[] byOwner = frozen("format-2/" + scheme + ".cell");
    byte[] byWriter = frozen("format-2/" + scheme + "-writer.cell");
    try (CellEngine engine = CellEngine.create(Cells.frozenKeyring("format-2/full.keyring"));
        CellEngine writer = CellEngine.create(Cells.frozenKeyring("format-2/writer.keyring"))) {
      ColumnCipher cipher = engine.column(spec);
      List<byte[]> cells =
          List.of(byOwner, byWriter, Cells.seal(cipher, 3), Cells.seal(writer.column(spec), 7));

      for (byte[] cell : List.of(byOwner, byWriter)) {
        assertThat(cipher.header(ByteBuffer.wrap(cell)).kind()).isEqualTo(kind);
        assertThat(cipher.open(ByteBuffer.wrap(cell), ROW))
            .isEqualTo(ByteBuffer.wrap(VALUE.toByteArray()));
        assertThatThrownBy(() -> cipher.open(ByteBuffer.wrap(cell), Cells.ROW))
            .hasMessageContaining("another row");
      }
      assertThat(Cells.sum(cipher, cells).integer())
          .isEqualTo(VALUE.shiftLeft(1).add(BigInteger.TEN));
    }
  }

  @Test
  void should_open_and_add_vectors_of_format_2_from_either_keyring() throws Exception {
    List<byte[]> cells =
        List.of(frozen("format-2/vector.cell"), frozen("format-2/vector-writer.cell"));
    try (CellEngine engine = CellEngine.create(Cells.frozenKeyring("format-2/full.keyring"))) {
      ColumnCipher cipher = engine.column(Cells.vectorColumn("ckks", 3));

      for (byte[] cell : cells) {
        assertThat(cipher.header(ByteBuffer.wrap(cell)).kind()).isEqualTo(18);
        assertThat(cipher.open(ByteBuffer.wrap(cell), ROW))
            .isEqualTo(ByteBuffer.allocate(12).putFloat(1.5f).putFloat(-2).putFloat(1000).flip());
      }
      assertThat(Cells.sum(cipher, cells)).isEqualTo(Summand.of(new double[] {3, -4, 2000}));
    }
  }

  private static byte[] frozen(String name) throws IOException {
    return Files.readAllBytes(Cells.FROZEN.resolve(name));
  }
}
