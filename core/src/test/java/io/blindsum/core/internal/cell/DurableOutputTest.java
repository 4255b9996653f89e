package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class DurableOutputTest {
  private static final int LARGE = DurableOutput.BYTES_BETWEEN_SYNCS;

  private final ByteArrayOutputStream file = new ByteArrayOutputStream();

  @Test
  void should_sync_on_the_way_and_after_the_last_byte() throws IOException {
    List<Integer> syncedSizes = new CopyOnWriteArrayList<>();
    DurableOutput out = new DurableOutput(file, () -> syncedSizes.add(file.size()));

    out.write(new byte[LARGE]);
    out.write(new byte[1]);
    out.finish();

    assertThat(syncedSizes).hasSize(2).endsWith(LARGE + 1);
  }

  @Test
  void should_report_a_failed_sync_though_later_ones_succeed() {
    AtomicBoolean first = new AtomicBoolean(true);
    DurableOutput out =
        new DurableOutput(
            file,
            () -> {
              if (first.getAndSet(false)) {
                throw new IOException("No space left on device");
              }
            });

    assertThatIOException()
        .isThrownBy(
            () -> {
              out.write(new byte[LARGE]);
              out.write(new byte[LARGE]);
              out.finish();
            })
        .withMessage("No space left on device");
  }
}
