package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RotationTest {
  /** An old version's native keys are freed while writes may still be using them. */
  @ParameterizedTest
  @CsvSource({"ckks, direct", "bgv, rache", "ckks, fsenc"})
  void should_write_only_sound_cells_while_versions_are_activated(String scheme, String encoder) {
    AtomicReference<Keyring> file = new AtomicReference<>(Keyring.generate());
    try (CellEngine engine = CellEngine.create(file.get(), file::get)) {
      ColumnCipher cipher = engine.column(Cells.column(scheme, encoder).build());
      Map<Integer, Queue<byte[]>> latest = new ConcurrentHashMap<>();
      Runnable write =
          () -> {
            byte[] cell = Cells.seal(cipher, 12_345);
            Queue<byte[]> cells =
                latest.computeIfAbsent(
                    CellHeader.of(ByteBuffer.wrap(cell)).keyVersion(),
                    version -> new ConcurrentLinkedQueue<>());
            cells.add(cell);
            if (cells.size() > 20) {
              cells.poll();
            }
          };
      AtomicBoolean done = new AtomicBoolean();
      Runnable writeOn =
          () -> {
            while (!done.get()) {
              write.run();
            }
          };
      List<CompletableFuture<Void>> writers =
          Stream.generate(
                  () -> CompletableFuture.runAsync(writeOn, task -> new Thread(task).start()))
              .limit(4)
              .toList();
      try {
        for (int i = 0; i < 4; i++) {
          write.run();
          file.set(file.get().rotate().activate());
          engine.refresh();
        }
      } finally {
        done.set(true);
        writers.forEach(CompletableFuture::join);
      }

      assertThat(latest).containsKeys(1, 2, 3, 4);
      for (Queue<byte[]> cells : latest.values()) {
        Folding.NativeSum folding =
            (Folding.NativeSum)
                cipher.folding(CellHeader.of(ByteBuffer.wrap(cells.element()))).orElseThrow();
        assertThat(folding.decrypt(Cells.serverSum(List.copyOf(cells)), cells.size()).integer())
            .isEqualTo(12_345L * cells.size());
      }
    }
  }

  @Test
  void should_take_a_writer_keyring_that_is_exported_again() {
    List<ColumnSpec> columns = List.of(Cells.column("ckks", "direct").build());
    try (CellEngine full = CellEngine.create(Keyring.generate())) {
      Keyring again = full.writerKeyring(columns);
      try (CellEngine writer = CellEngine.create(full.writerKeyring(columns), () -> again)) {
        writer.refresh();

        assertThat(writer.keyring().versions()).isEqualTo(again.versions());
      }
    }
  }
}
