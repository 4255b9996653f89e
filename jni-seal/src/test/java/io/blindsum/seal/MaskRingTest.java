package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskRingTest {
  @AutoClose private final CellEngine engine = CellEngine.create(Keyring.generate());

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(8);

  /** A ring of no masks is always empty, and eight writers keep one of four nearly so. */
  @ParameterizedTest
  @CsvSource({"ckks,0", "ckks,4", "bgv,4"})
  void should_give_every_cell_a_whole_mask_of_its_own(String scheme, String masks)
      throws Exception {
    ColumnCipher cipher = column(scheme, masks);
    Callable<byte[]> write = () -> Cells.seal(cipher, 0);
    List<byte[]> cells = new ArrayList<>();
    for (Future<byte[]> cell : threads.invokeAll(Collections.nCopies(200, write))) {
      cells.add(cell.get());
    }

    // A 54-bit lane of each polynomial, which never repeats by chance.
    for (int row : new int[] {0, 1}) {
      assertThat(cells.stream().map(cell -> lane(cell, row)).distinct().count()).isEqualTo(200);
    }
    assertThat(Cells.sum(cipher, cells).integer()).isZero();
  }

  @Test
  void should_refill_to_its_length_and_stop_on_close() {
    ColumnCipher cipher = column("ckks", "5");
    Cells.seal(cipher, 1);
    Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> engine.ringDepth() == 5);
    engine.close();

    assertThat(engine.ringDepth()).isZero();
    assertThatThrownBy(() -> Cells.seal(cipher, 1)).hasMessageContaining("closed");
  }

  @Test
  void should_use_each_mask_once_while_engines_that_share_the_ring_come_and_go() throws Exception {
    ColumnCipher cipher = column("ckks", "16");
    List<byte[]> cells = new ArrayList<>(List.of(Cells.seal(cipher, 1)));
    Callable<byte[]> visit =
        () -> {
          try (CellEngine visitor = CellEngine.create(engine.keyring())) {
            return Cells.seal(visitor.column(cipher.spec()), 1);
          }
        };
    for (Future<byte[]> cell : threads.invokeAll(Collections.nCopies(198, visit))) {
      cells.add(cell.get());
    }
    cells.add(Cells.seal(cipher, 1));

    assertThat(cells.stream().map(cell -> lane(cell, 1))).doesNotHaveDuplicates();
    assertThat(Cells.sum(cipher, cells).integer()).isEqualTo(200);
  }

  @Test
  void should_share_one_ring_between_two_openings_of_a_keyring_file() {
    ColumnSpec spec = column("ckks", "5").spec();
    try (CellEngine second = CellEngine.create(Cells.frozenKeyring("format-2/full.keyring"))) {
      CellEngine first = CellEngine.create(Cells.frozenKeyring("format-2/full.keyring"));
      byte[] cell = Cells.seal(first.column(spec), 40);
      Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> first.ringDepth() == 5);
      ColumnCipher cipher = second.column(spec);
      Cells.folding(cipher);

      first.close();
      first.close();

      assertThat(second.ringDepth()).as("before its own first write").isEqualTo(5);
      assertThat(Cells.sum(cipher, List.of(cell, Cells.seal(cipher, 2))).integer()).isEqualTo(42);
      assertThatThrownBy(() -> Cells.seal(first.column(spec), 1)).hasMessageContaining("closed");
    }
  }

  @Test
  void should_free_the_native_key_with_the_last_engine() {
    ColumnCipher cipher = column("bgv", "0");
    CellEngine last = CellEngine.create(engine.keyring());
    BigInteger sum = new BigInteger(Cells.seal(last.column(cipher.spec()), 42));
    Folding.NativeSum folding = Cells.folding(cipher);

    engine.close();
    assertThat(folding.decrypt(sum, 1).integer()).isEqualTo(42);

    last.close();
    assertThatThrownBy(() -> folding.decrypt(sum, 1)).hasMessageContaining("closed");
  }

  @Test
  void should_use_a_mask_that_was_made_for_a_cell_of_another_length() {
    ColumnCipher cipher = column("bgv", "1");
    byte[] shorter = Cells.seal(cipher, 1);
    Awaitility.await().atMost(Duration.ofMinutes(2)).until(() -> engine.ringDepth() == 1);
    ByteBuffer longer = cipher.seal(ByteBuffer.allocate(100), Summand.of(2), Cells.ROW);

    assertThat(cipher.open(longer, Cells.ROW)).isEqualTo(ByteBuffer.allocate(100));
    assertThat(Cells.sum(cipher, List.of(shorter, longer.array())).integer()).isEqualTo(3);
  }

  private ColumnCipher column(String scheme, String masks) {
    return engine.column(
        Cells.column(scheme, "direct").options(Map.of("ring-length", masks)).build());
  }

  private static long lane(byte[] cell, int row) {
    return ByteBuffer.wrap(cell)
        .getLong(cell.length - Lanes.COMPACT.length() + Lanes.COMPACT.offset(row, 60));
  }
}
