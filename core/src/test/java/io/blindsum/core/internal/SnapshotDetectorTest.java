package io.blindsum.core.internal;

import static io.blindsum.core.internal.SnapshotDetector.TOLERANCE_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotDetectorTest {
  @AutoClose private final FakeClocks clocks = new FakeClocks();
  private final Epoch first = Epoch.current();

  @ParameterizedTest
  @ValueSource(longs = {TOLERANCE_MILLIS + 1, -TOLERANCE_MILLIS - 1, 86_400_000, -86_400_000})
  void should_start_one_epoch_when_the_wall_clock_jumps(long millis) {
    clocks.jump(millis);
    Epoch second = Epoch.current();
    clocks.pass(1);

    assertThat(second).isNotSameAs(first).isSameAs(Epoch.current());
  }

  @Test
  void should_not_go_back_to_an_epoch_when_the_clock_does() {
    clocks.jump(1000);
    Epoch second = Epoch.current();
    clocks.jump(-1000);

    assertThat(Epoch.current()).isNotIn(first, second);
  }

  @Test
  void should_keep_the_epoch_through_an_idle_year() {
    clocks.pass(365 * 86_400_000L);

    assertThat(first.isCurrent()).isTrue();
  }

  @Test
  void should_not_add_drift_up() {
    for (int i = 0; i < 1000; i++) {
      clocks.pass(1000);
      clocks.jump(TOLERANCE_MILLIS);
      assertThat(first.isCurrent()).isTrue();
    }
  }

  @Test
  void should_not_take_a_pause_between_the_two_clocks_for_a_jump() {
    clocks.pass(1);
    clocks.beforeMonotonicReads(
        () -> {
          clocks.beforeMonotonicReads(() -> {});
          clocks.pass(5000);
        });

    assertThat(first.isCurrent()).isTrue();
    clocks.pass(1);
    assertThat(first.isCurrent()).isTrue();
  }

  @Test
  void should_answer_even_if_every_reading_is_paused() {
    clocks.pass(1);
    clocks.beforeMonotonicReads(() -> clocks.pass(5000));

    assertThat(Stream.generate(Epoch::current).limit(10)).doesNotContainNull().hasSize(10);
    clocks.beforeMonotonicReads(() -> {});
    assertThat(Epoch.current()).isNotSameAs(first).isSameAs(Epoch.current());
  }

  @Test
  void should_not_bring_an_epoch_back_that_ended_during_a_reading() {
    clocks.pass(1);
    clocks.beforeMonotonicReads(
        () -> {
          clocks.beforeMonotonicReads(() -> {});
          clocks.jump(1000);
          assertThat(first.isCurrent()).isFalse();
          clocks.jump(-1000);
        });
    Epoch.current();

    assertThat(first.isCurrent()).isFalse();
  }

  @Test
  void should_read_the_monotonic_clock_once_in_a_millisecond() {
    AtomicInteger reads = new AtomicInteger();
    clocks.beforeMonotonicReads(reads::incrementAndGet);
    clocks.pass(1);

    assertThat(Stream.generate(Epoch::current).limit(100)).containsOnly(first);
    assertThat(reads).hasValue(1);
  }
}
