package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A reader's reused ciphers and arrays, under the cells of many writers. */
class ManyStreamsTest {
  private static final ColumnSpec COLUMN = Cells.summable("symmetria");

  private final Keyring keyring = Keyring.generate();
  @AutoClose private final CellEngine engine = CellEngine.create(keyring);

  @Test
  void should_open_more_streams_than_it_keeps_ciphers_for_with_damaged_cells_between() {
    List<ByteBuffer> cells = IntStream.range(0, 100).mapToObj(this::inNewStream).toList();
    ColumnCipher reader = engine.column(COLUMN);

    for (int turn = 0; turn < 300; turn++) {
      ByteBuffer cell = cells.get(turn % 100);
      assertThatThrownBy(() -> reader.open(Cells.flipped(cell, cell.limit() - 1, 1), Cells.ROW))
          .hasMessageContaining("damaged");
      assertThat(reader.open(cell, Cells.ROW).getLong()).isEqualTo(turn % 100);
    }
  }

  @Test
  void should_open_a_cell_in_any_kind_of_buffer_and_leave_it_as_it_was() {
    ByteBuffer cell = inNewStream(7);
    byte[] bytes = Cells.bytes(cell);
    ByteBuffer inside = ByteBuffer.allocate(bytes.length + 2).put(1, bytes).slice(1, bytes.length);
    ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(0, bytes);

    for (ByteBuffer form : List.of(cell, cell.asReadOnlyBuffer(), inside, direct)) {
      assertThat(engine.column(COLUMN).open(form, Cells.ROW).getLong()).isEqualTo(7);
      assertThat(form).isEqualTo(ByteBuffer.wrap(bytes));
    }
  }

  @Test
  void should_keep_a_cipher_for_each_key_up_to_its_capacity() {
    StreamCiphers ciphers = new StreamCiphers(4);
    List<SecretKey> keys =
        IntStream.range(0, 20)
            .<SecretKey>mapToObj(number -> new SecretKeySpec(Cells.seed(number), "AES"))
            .toList();

    List<Cipher> first = keys.stream().limit(4).map(ciphers::cipherFor).toList();

    assertThat(first).doesNotHaveDuplicates();
    assertThat(keys.stream().limit(4).map(ciphers::cipherFor)).isEqualTo(first);
    assertThat(keys.stream().map(ciphers::cipherFor)).isSubsetOf(first);
  }

  private ByteBuffer inNewStream(int value) {
    try (CellEngine writer = CellEngine.create(keyring)) {
      return Cells.seal(writer.column(COLUMN), value);
    }
  }
}
