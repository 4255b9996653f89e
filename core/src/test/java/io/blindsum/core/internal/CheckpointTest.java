package io.blindsum.core.internal;

import static io.blindsum.core.internal.crac.Core.betweenNextHooks;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.crac.Core;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Checkpoints through the real {@code org.crac}, under the real clocks, which do not jump. */
class CheckpointTest {
  @AutoClose private final CellEngine engine = CellEngine.create(Keyring.generate());

  @Test
  void should_hear_of_a_checkpoint_after_a_garbage_collection() throws Exception {
    Epoch before = Epoch.current();
    System.gc();
    Core.checkpointRestore();

    assertThat(before.isCurrent()).isFalse();
  }

  @Test
  void should_share_no_stream_before_between_and_after_the_hooks() throws Exception {
    ColumnCipher cipher = engine.column(Cells.summable("symmetria"));
    List<ByteBuffer> cells = new ArrayList<>(List.of(Cells.seal(cipher, 1)));
    // The snapshot may be taken between these two.
    betweenNextHooks(() -> cells.addAll(List.of(Cells.seal(cipher, 2), Cells.seal(cipher, 3))));
    Core.checkpointRestore();
    cells.add(Cells.seal(cipher, 4));

    assertThat(cells).map(RestoredStreamTest::stream).doesNotHaveDuplicates();
    assertThat(Cells.sum(cipher, cells)).isEqualTo(10);
  }

  @Test
  void should_use_no_entry_that_was_made_before_or_between_the_hooks() throws Exception {
    AtomicInteger made = new AtomicInteger();
    List<Integer> taken = new ArrayList<>();
    try (Ring<Integer> ring = new Ring<>("test", 10, 0, made::incrementAndGet)) {
      ring.fill();
      betweenNextHooks(
          () -> {
            for (int i = 0; i < 2; i++) {
              taken.add(ring.take());
              ring.fill();
            }
          });
      Core.checkpointRestore();
      taken.add(ring.take());
    }

    assertThat(taken).containsExactly(11, 22, 33);
  }

  @Test
  void should_keep_to_one_epoch_again_after_a_restore() {
    SnapshotDetector detector = new SnapshotDetector(() -> 0, () -> 0);
    Epoch before = detector.epoch();
    detector.beforeCheckpoint(Core.getGlobalContext());
    detector.afterRestore(Core.getGlobalContext());

    assertThat(detector.epoch()).isNotSameAs(before).isSameAs(detector.epoch());
  }
}
