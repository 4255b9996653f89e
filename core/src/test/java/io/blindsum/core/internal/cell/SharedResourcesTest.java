package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.SharedResources.Lease;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each resource here counts how often it has been closed. */
@Timeout(120)
class SharedResourcesTest {
  private final SharedResources<String, AtomicInteger> shared =
      new SharedResources<>(AtomicInteger::incrementAndGet);

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(8);

  @Test
  void should_close_after_the_last_holder_however_often_another_closes() {
    Lease<AtomicInteger> first = shared.lease("a", AtomicInteger::new);
    Lease<AtomicInteger> second = shared.lease("a", AtomicInteger::new);
    assertThat(second.resource()).isSameAs(first.resource());

    first.close();
    first.close();
    assertThat(second.resource()).hasValue(0);

    second.close();
    assertThat(second.resource()).hasValue(1);
    assertThat(shared.lease("a", AtomicInteger::new).resource()).hasValue(0);
  }

  @Test
  void should_not_count_a_holder_whose_source_failed() {
    assertThatThrownBy(
            () ->
                shared.lease(
                    "a",
                    () -> {
                      throw new BlindsumException("no library");
                    }))
        .hasMessage("no library");

    Lease<AtomicInteger> lease = shared.lease("a", AtomicInteger::new);
    lease.close();

    assertThat(lease.resource()).hasValue(1);
  }

  @Test
  void should_serve_one_name_while_another_is_being_made() throws Exception {
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    CompletableFuture<AtomicInteger> slow = new CompletableFuture<>();
    Future<Lease<AtomicInteger>> waiting =
        threads.submit(
            () ->
                shared.lease(
                    "slow",
                    () -> {
                      started.complete(true);
                      return slow.join();
                    }));
    started.join();

    AtomicInteger quick = shared.lease("quick", AtomicInteger::new).resource();
    slow.complete(new AtomicInteger());

    assertThat(waiting.get().resource()).isSameAs(slow.join()).isNotSameAs(quick);
  }

  @Test
  void should_never_give_out_a_closed_resource_and_close_each_once() throws Exception {
    Queue<AtomicInteger> seen = new ConcurrentLinkedQueue<>();
    Callable<Integer> closedWhileHeld =
        () -> {
          int count = 0;
          for (int i = 0; i < 5000; i++) {
            try (Lease<AtomicInteger> lease = shared.lease("a", AtomicInteger::new)) {
              seen.add(lease.resource());
              count += lease.resource().get();
            }
          }
          return count;
        };

    for (Future<Integer> count : threads.invokeAll(Collections.nCopies(8, closedWhileHeld))) {
      assertThat(count.get()).isZero();
    }
    assertThat(seen).allMatch(closings -> closings.get() == 1);
  }

  @Test
  void should_let_go_of_a_resource_whose_lease_was_dropped() {
    WeakReference<AtomicInteger> dropped =
        new WeakReference<>(shared.lease("a", AtomicInteger::new).resource());

    for (int round = 0; round < 20 && dropped.get() != null; round++) {
      System.gc();
    }

    assertThat(dropped.get()).isNull();
  }
}
