package io.blindsum.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.internal.ScratchPool.Loan;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ScratchPoolTest {
  private static final int MANY = 10 * ScratchPool.CAPACITY;

  private final AtomicInteger made = new AtomicInteger();
  private final ScratchPool<AtomicInteger> pool =
      new ScratchPool<>(
          () -> {
            made.incrementAndGet();
            return new AtomicInteger();
          });

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(16);

  @Test
  void should_make_no_more_than_its_capacity_for_threads_that_take_turns() throws Exception {
    for (int i = 0; i < MANY; i++) {
      Thread thread = new Thread(() -> pool.borrow().close());
      thread.start();
      thread.join();
    }

    assertThat(made.get()).isBetween(1, ScratchPool.CAPACITY);
  }

  @Test
  void should_keep_no_more_than_its_capacity_after_a_peak() {
    borrow(MANY).forEach(Loan::close);
    made.set(0);

    assertThat(borrow(MANY)).map(Loan::item).doesNotHaveDuplicates();
    assertThat(made).hasValue(MANY - ScratchPool.CAPACITY);
  }

  @Test
  void should_reuse_one_new_item_while_all_others_are_out() {
    borrow(ScratchPool.CAPACITY);

    for (int i = 0; i < 100; i++) {
      pool.borrow().close();
    }

    assertThat(made).hasValue(ScratchPool.CAPACITY + 1);
  }

  @Test
  void should_lend_an_item_to_one_thread_at_a_time() throws Exception {
    Callable<Integer> mostBorrowers =
        () -> {
          int most = 0;
          for (int i = 0; i < 50_000; i++) {
            try (Loan<AtomicInteger> loan = pool.borrow()) {
              most = Math.max(most, loan.item().incrementAndGet());
              if (i % 100 == 0) {
                LockSupport.parkNanos(1);
              }
              loan.item().decrementAndGet();
            }
          }
          return most;
        };

    for (Future<Integer> most : threads.invokeAll(Collections.nCopies(16, mostBorrowers))) {
      assertThat(most.get()).isEqualTo(1);
    }
  }

  private List<Loan<AtomicInteger>> borrow(int count) {
    return Stream.generate(pool::borrow).limit(count).toList();
  }
}
