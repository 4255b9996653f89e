package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyringChangesTest {
  private static final ColumnSpec PAILLIER =
      Cells.summable("paillier", "rache", Map.of("ring-length", "8", "modulus-bits", "2048"));

  private final Keyring first = Keyring.generate();
  private final Keyring second = first.rotate().activate();
  private final ColumnSpec spec = Cells.summable("symmetria");
  private final AtomicReference<Keyring> file = new AtomicReference<>(first);
  private final CellEngine engine = CellEngine.create(first, file::get);
  private final ColumnCipher cipher = engine.column(spec);

  @AfterEach
  void close() {
    engine.close();
  }

  private ByteBuffer seal(Keyring keyring, long value) {
    try (CellEngine other = CellEngine.create(keyring)) {
      return Cells.seal(other.column(spec), value);
    }
  }

  private void take(Keyring keyring) {
    file.set(keyring);
    engine.refresh();
  }

  private int writtenVersion() {
    return CellHeader.of(Cells.seal(cipher, 1)).keyVersion();
  }

  @Test
  void should_read_a_new_version_at_once_and_write_it_after_a_refresh() {
    ByteBuffer cell = seal(second, 7);
    assertThatThrownBy(() -> cipher.open(cell, Cells.ROW)).hasMessageContaining("no key version 2");
    file.set(second);

    assertThat(
            IntStream.range(0, 50)
                .parallel()
                .mapToLong(i -> cipher.open(cell, Cells.ROW).getLong()))
        .containsOnly(7L);
    assertThat(writtenVersion()).isEqualTo(1);
    engine.refresh();
    assertThat(cipher.isSetUp()).isTrue();
    assertThat(writtenVersion()).isEqualTo(2);
  }

  @ParameterizedTest(name = "narrowed: {0}")
  @ValueSource(booleans = {true, false})
  void should_stop_opening_a_version_that_is_retired(boolean narrowed) {
    ByteBuffer cell = seal(first, 7);
    assertThat(cipher.open(cell, Cells.ROW).getLong()).isEqualTo(7);

    take(narrowed ? second.narrow(1) : second.retire(1));

    assertThatThrownBy(() -> take(second)).hasMessageContainingAll("older", "retired");
    assertThatThrownBy(() -> cipher.open(cell, Cells.ROW)).hasMessageContaining("retired");
    assertThatThrownBy(() -> cipher.folding(CellHeader.of(cell))).hasMessageContaining("retired");
  }

  @Test
  void should_keep_its_keys_if_the_file_cannot_follow_them() {
    Keyring third = second.rotate();
    take(third);
    Map<Keyring, String> bad =
        Map.of(
            Keyring.generate(),
            "in place of",
            engine.writerKeyring(List.of(Cells.sealed())),
            "writer keyring",
            ReaderKeys.export(third, List.of(spec)),
            "reader keyring",
            first,
            "older",
            second,
            "older",
            second.rotate().activate(),
            "other keys for key version 3");

    bad.forEach(
        (keyring, reason) -> {
          assertThatThrownBy(() -> take(keyring)).hasMessageContaining(reason);
          assertThat(writtenVersion()).isEqualTo(2);
          assertThat(cipher.open(seal(third.activate(), 5), Cells.ROW).getLong()).isEqualTo(5);
        });
  }

  @Test
  void should_not_go_back_to_a_version_that_it_has_left() {
    Keyring pending = first.rotate();
    take(pending.activate());

    assertThatThrownBy(() -> take(pending)).hasMessageContaining("older");
  }

  @Test
  void should_free_the_threads_and_tables_of_versions_that_it_no_longer_writes() {
    ColumnCipher paillier = engine.column(PAILLIER);
    Set<Thread> others = ringThreads();
    ByteBuffer old = Cells.seal(paillier, 4);
    Set<Thread> started = ringThreads();
    started.removeAll(others);

    take(second);

    assertThat(started).isNotEmpty().noneMatch(Thread::isAlive);
    assertThat(Cells.sum(paillier, List.of(old))).isEqualTo(4);
  }

  private static Set<Thread> ringThreads() {
    Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    threads.removeIf(thread -> !thread.getName().startsWith("blindsum-paillier"));
    return threads;
  }

  @Test
  void should_fail_no_write_while_versions_come_and_go() throws Exception {
    ColumnCipher paillier = engine.column(PAILLIER);
    Cells.seal(paillier, 0);
    Queue<ByteBuffer> cells = new ConcurrentLinkedQueue<>();
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> writers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      writers.add(
          threads.submit(
              () -> {
                while (!done.get()) {
                  cells.add(Cells.seal(paillier, 3));
                }
              }));
    }
    List<Keyring> keyrings = new ArrayList<>(List.of(first));
    for (int version = 1; version <= 3; version++) {
      Keyring next = file.get().rotate().activate();
      keyrings.add(next);
      take(next.retire(version));
      cells.add(Cells.seal(paillier, 3));
    }
    done.set(true);
    threads.shutdown();
    for (Future<?> writer : writers) {
      writer.get();
    }

    Map<Integer, List<ByteBuffer>> byVersion =
        cells.stream().collect(Collectors.groupingBy(cell -> CellHeader.of(cell).keyVersion()));
    assertThat(byVersion).containsKeys(2, 3, 4);
    byVersion.forEach(
        (version, written) -> {
          try (CellEngine reader = CellEngine.create(keyrings.get(version - 1))) {
            assertThat(Cells.sum(reader.column(PAILLIER), written)).isEqualTo(3L * written.size());
          }
        });
  }
}
