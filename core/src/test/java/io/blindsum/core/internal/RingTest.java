package io.blindsum.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RingTest {
  @ParameterizedTest
  @CsvSource({"0, 1", "1, 1", "64, 1", "0, 8", "1, 8", "64, 8"})
  void should_never_hand_an_entry_out_twice_under_contention(int length, int batch)
      throws Exception {
    AtomicLong made = new AtomicLong();
    ExecutorService takers = Executors.newFixedThreadPool(8);
    Supplier<List<Long>> source =
        () -> Stream.generate(made::incrementAndGet).limit(batch).toList();
    try (Ring<Long> ring = new Ring<>("test", length, 3, batch, source)) {
      Callable<List<Long>> task = () -> Stream.generate(ring::take).limit(10_000).toList();
      Set<Long> taken = new HashSet<>();
      for (Future<List<Long>> result : takers.invokeAll(Collections.nCopies(8, task))) {
        taken.addAll(result.get());
      }
      assertThat(taken.size()).isEqualTo(80_000);
      assertThat(made.get()).isLessThanOrEqualTo(80_000 + length + 11 * (batch - 1));
    } finally {
      takers.shutdown();
    }
  }

  @Test
  void should_make_new_entries_on_the_callers_thread_when_empty() {
    Thread caller = Thread.currentThread();
    Semaphore never = new Semaphore(0);
    AtomicInteger made = new AtomicInteger();
    Supplier<Integer> stalledInBackground =
        () -> {
          if (!Thread.currentThread().equals(caller)) {
            never.acquireUninterruptibly();
          }
          return made.incrementAndGet();
        };
    try (Ring<Integer> ring = new Ring<>("test", 2, 1, stalledInBackground)) {
      ring.fill();
      assertThat(ring.depth()).isEqualTo(2);
      List<Integer> taken = Stream.generate(ring::take).limit(5).toList();
      never.release(100);
      assertThat(taken).containsExactly(1, 2, 3, 4, 5);
    }
  }

  @Test
  void should_reach_its_length_in_whole_batches_and_count_what_a_taker_left() {
    AtomicInteger made = new AtomicInteger();
    Supplier<List<Integer>> source = () -> Stream.generate(made::incrementAndGet).limit(8).toList();
    try (Ring<Integer> ring = new Ring<>("test", 9, 0, 8, source)) {
      assertThat(ring.take()).isEqualTo(1);
      ring.fill();
      assertThat(ring.depth()).isEqualTo(15);
      assertThat(Stream.generate(ring::take).limit(7)).startsWith(2).endsWith(8);
      ring.fill();
      assertThat(ring.depth()).isEqualTo(16);
    }
  }

  @Test
  void should_end_its_threads_when_closed() {
    Ring<Integer> ring = new Ring<>("closing", 4, 2, () -> 1);
    ring.take();
    List<Thread> threads =
        Thread.getAllStackTraces().keySet().stream()
            .filter(t -> t.getName().startsWith("blindsum-closing"))
            .toList();
    ring.close();
    assertThat(threads).hasSize(2).noneMatch(Thread::isAlive);
  }
}
