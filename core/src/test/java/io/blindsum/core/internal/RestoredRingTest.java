package io.blindsum.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** These rings have no threads, and {@link Ring#fill} does a refill thread's work. */
class RestoredRingTest {
  @AutoClose private final FakeClocks clocks = new FakeClocks();
  private final AtomicInteger made = new AtomicInteger();

  @Test
  void should_drop_its_entries_and_fill_to_the_same_length_again() {
    try (Ring<Integer> ring = new Ring<>("test", 4, 0, made::incrementAndGet)) {
      ring.fill();
      assertThat(ring.take()).isEqualTo(1);
      clocks.jump(1000);

      assertThat(ring.take()).isEqualTo(5);
      assertThat(ring.depth()).isZero();
      ring.fill();
      assertThat(ring.depth()).isEqualTo(4);
      assertThat(Stream.generate(ring::take).limit(4)).containsExactly(6, 7, 8, 9);
    }
  }

  @Test
  void should_drop_an_entry_that_was_being_made_and_keep_the_later_ones() {
    try (Ring<Integer> ring = new Ring<>("test", 3, 0, this::jumpingDuringTheFirst)) {
      ring.fill();

      assertThat(ring.take()).isEqualTo(2);
      assertThat(ring.depth()).isEqualTo(1);
    }
  }

  @Test
  void should_drop_the_rest_of_a_batch_that_a_taker_was_making() {
    Supplier<List<Integer>> source =
        () -> Stream.generate(this::jumpingDuringTheFirst).limit(8).toList();
    try (Ring<Integer> ring = new Ring<>("test", 0, 0, 8, source)) {
      assertThat(Stream.generate(ring::take).limit(3)).containsExactly(1, 9, 10);
    }
  }

  @Test
  void should_check_the_epoch_only_once_the_entry_is_out_of_other_threads_reach() {
    try (Ring<Integer> ring = new Ring<>("test", 2, 0, made::incrementAndGet)) {
      ring.fill();
      AtomicInteger rival = new AtomicInteger();
      clocks.beforeWallReads(
          () -> {
            clocks.beforeWallReads(() -> {});
            rival.set(ring.take());
          });

      assertThat(ring.take()).isEqualTo(1);
      assertThat(rival).hasValue(2);
    }
  }

  @Test
  void should_make_one_entry_for_each_take_if_the_clock_never_stops_jumping() {
    try (Ring<Integer> ring = new Ring<>("test", 4, 0, made::incrementAndGet)) {
      clocks.beforeWallReads(() -> clocks.jump(1000));
      ring.fill();

      assertThat(Stream.generate(ring::take).limit(3)).containsExactly(5, 6, 7);
    }
  }

  private int jumpingDuringTheFirst() {
    int entry = made.incrementAndGet();
    if (entry == 1) {
      clocks.jump(1000);
    }
    return entry;
  }
}
