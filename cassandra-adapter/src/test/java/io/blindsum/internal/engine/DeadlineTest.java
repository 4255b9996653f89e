package io.blindsum.internal.engine;

import static io.blindsum.internal.backend.FakeBackend.columns;
import static io.blindsum.internal.backend.FakeBackend.page;
import static io.blindsum.internal.value.ByteRow.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.shaded.guava.common.util.concurrent.Uninterruptibles;
import io.blindsum.internal.backend.FakeBackend.Sent;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Time-outs and the queue of slow writes. The driver's default time-out is two seconds. */
class DeadlineTest extends EngineTestBase {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final Duration MOMENT = Duration.ofMillis(1);
  private static final String SLOW_WRITE = "INSERT INTO bonus (id, salary) VALUES (1, 5)";
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  private final CountDownLatch release = new CountDownLatch(1);
  private final AtomicInteger slowWritesSent = new AtomicInteger();

  @AfterEach
  void releaseThreads() {
    release.countDown();
  }

  @Test
  void should_time_a_write_out_while_it_waits_and_never_send_it() throws Exception {
    occupyWriters();
    var waiting = start(SLOW_WRITE);
    var patient = start(request(SLOW_WRITE).with(each -> each.timeout = Duration.ofSeconds(3)));
    var endless = start(request(SLOW_WRITE).with(each -> each.timeout = Duration.ZERO));

    clock.advance(TIMEOUT.minus(MOMENT));
    assertThat(waiting).isNotDone();
    clock.advance(MOMENT);

    assertThat(waiting).isDone();
    assertThat(failureOf(waiting)).isInstanceOf(DriverTimeoutException.class);
    assertThat(executor.writes.waiting()).isEqualTo(2);
    release.countDown();
    assertThat(failureOf(patient)).isNull();
    assertThat(failureOf(endless)).isNull();
    assertThat(slowWritesSent).hasValue(THREADS + 2);
  }

  @Test
  void should_drop_a_write_that_is_cancelled_while_it_waits() throws Exception {
    occupyWriters();

    start(SLOW_WRITE).cancel(false);

    assertThat(executor.writes.waiting()).isZero();
    assertThat(clock.timersSet()).isZero();
  }

  @Test
  void should_refuse_writes_past_the_limit_at_once_and_go_on_reading() throws Exception {
    occupyWriters();
    List<CompletableFuture<?>> flood = new ArrayList<>();
    for (int i = THREADS; i < Backlog.MOST_REQUESTS; i++) {
      flood.add(start(SLOW_WRITE));
    }

    var excess = start(SLOW_WRITE);
    backend.preparedColumns = columns("staff", "count bigint", "id int", "salary blob");
    var sum = start("SELECT sum(salary) FROM staff WHERE id = 1");
    backend.next().reply(List.of(), new ByteRow(bytesOf(1), cell(7)));

    assertThat(excess).isDone();
    assertThat(failureOf(excess))
        .isInstanceOf(RequestThrottlingException.class)
        .hasMessageContaining("10000");
    assertThat(sum.get(1, TimeUnit.MINUTES).page().rows().get(0).get(0)).isEqualTo(bytesOf(7));
    assertThat(flood).noneMatch(CompletableFuture::isDone);
    clock.advance(TIMEOUT);
    assertThat(flood).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(start(SLOW_WRITE)).isNotDone();
  }

  @Test
  void should_limit_the_bytes_of_the_writes_that_wait() throws Exception {
    occupyWriters();
    ByteBuffer photo = ByteBuffer.allocate(10 << 20);

    var writes =
        Stream.generate(
                () ->
                    start(request("INSERT INTO bonus (id, salary, photo) VALUES (1, 5, ?)", photo)))
            .limit(4)
            .toList();

    assertThat(writes).map(CompletableFuture::isDone).containsExactly(false, false, false, true);
    assertThat(failureOf(writes.get(3))).isInstanceOf(RequestThrottlingException.class);
  }

  @Test
  void should_leave_room_on_the_connection_and_refuse_a_write_that_would_wait_too_long()
      throws Exception {
    Supplier<CompletableFuture<?>> endless =
        () -> start(request(SLOW_WRITE).with(each -> each.timeout = Duration.ZERO));
    Queue<Sent> sent = new ArrayDeque<>();
    List<CompletableFuture<?>> flood = new ArrayList<>();
    while (sent.size() < WriteQueue.MOST_UNDER_WAY) {
      flood.add(endless.get());
      sent.add(backend.next());
    }
    flood.addAll(Stream.generate(endless).limit(80).toList());
    assertThat(executor.writes.waiting()).isEqualTo(80);
    for (int i = 0; i < 10; i++) {
      clock.advance(Duration.ofMillis(10));
      sent.remove().acknowledge();
      sent.add(backend.next());
    }

    var writes = Stream.generate(() -> start(SLOW_WRITE)).limit(100).toList();

    // Seventy wait already. Each takes 10 ms, and a write may wait for three quarters of two
    // seconds.
    assertThat(writes.subList(0, 81)).noneMatch(CompletableFuture::isDone);
    assertThat(writes.subList(81, 100))
        .allSatisfy(
            write -> assertThat(failureOf(write)).isInstanceOf(RequestThrottlingException.class));
    assertThat(start(request(SLOW_WRITE).with(each -> each.timeout = Duration.ofSeconds(3))))
        .isNotDone();
    clock.advance(Duration.ofSeconds(3));
    Collections.reverse(flood);
    flood.forEach(write -> write.cancel(false));
  }

  @Test
  void should_give_a_write_only_the_rest_of_its_time_out_at_the_server() throws Exception {
    occupyWriters();
    var write = start(SLOW_WRITE);
    clock.advance(TIMEOUT.minus(MOMENT));
    backend.responder = sent -> null;
    release.countDown();
    Sent sent = backend.next();

    clock.advance(MOMENT);

    assertThat(failureOf(write)).isInstanceOf(DriverTimeoutException.class);
    assertThat(failureOf(sent.answer())).isInstanceOf(CancellationException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE staff SET salary = 1 WHERE id = 1 IF salary = 2",
        "UPDATE staff SET salary = 1 WHERE id IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17)"
      })
  void should_give_all_the_requests_of_a_statement_one_time_out(String cql) throws Exception {
    var result = start(cql);
    Sent first = backend.next();
    List<Sent> unanswered = new ArrayList<>();
    for (int i = 1; cql.contains(" IN ") && i < 16; i++) {
      unanswered.add(backend.next());
    }
    clock.advance(TIMEOUT.minus(MOMENT));
    first.acknowledge();
    unanswered.add(backend.next());
    assertThat(result).isNotDone();
    clock.advance(MOMENT);

    assertThat(failureOf(result)).isInstanceOf(DriverTimeoutException.class);
    assertThat(unanswered)
        .allSatisfy(
            sent -> assertThat(failureOf(sent.answer())).isInstanceOf(CancellationException.class));
  }

  @Test
  void should_finish_a_dual_write_that_expires_after_it_was_sent_even_while_closing()
      throws Exception {
    backend.beforeSample = () -> Uninterruptibles.awaitUninterruptibly(release);
    var write = start("UPDATE pay SET salary = 1 WHERE id = 1");
    CountDownLatch idle = new CountDownLatch(1);
    executor.whenIdle(idle::countDown);
    release.countDown();
    Sent toOldTable = backend.next();

    clock.advance(TIMEOUT);
    assertThat(failureOf(write)).isInstanceOf(DriverTimeoutException.class);
    toOldTable.acknowledge();

    Sent toNewTable = backend.next();
    assertThat(toNewTable.text()).startsWith("UPDATE shop.pay2");
    assertThat(idle.getCount()).isOne();
    toNewTable.acknowledge();
    idle.await();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SLOW_WRITE,
        "UPDATE pay SET salary = 1 WHERE id = 1",
        "UPDATE staff SET salary = 1 WHERE id IN (1, 2)"
      })
  void should_not_send_a_write_that_expires_while_it_is_encrypted(String cql) throws Exception {
    AtomicBoolean once = new AtomicBoolean();
    var write =
        start(
            request(cql)
                .with(
                    each -> {
                      if (Thread.currentThread().getName().contains("writer")
                          && !once.getAndSet(true)) {
                        clock.advance(TIMEOUT);
                      }
                    }));

    assertThat(failureOf(write)).isInstanceOf(DriverTimeoutException.class);
    executor.close();
    assertThat(backend.unseen()).isEmpty();
  }

  @Test
  void should_not_count_writes_as_waiting_for_a_sample_that_has_come() throws Exception {
    CountDownLatch sampled = new CountDownLatch(1);
    backend.beforeSample = () -> Uninterruptibles.awaitUninterruptibly(sampled);
    var flood = Stream.generate(() -> start(SLOW_WRITE)).limit(Backlog.MOST_REQUESTS).toList();
    assertThat(failureOf(start(SLOW_WRITE))).isInstanceOf(RequestThrottlingException.class);
    backend.responder = sent -> sent.text().startsWith("SELECT") ? page(List.of(), null) : null;
    sampled.countDown();
    backend.next();

    assertThat(failureOf(start("SELECT salary FROM staff WHERE id = 1"))).isNull();

    flood.forEach(write -> write.cancel(false));
    executor.close();
    backend.unseen().clear();
  }

  @Test
  void should_watch_a_page_that_is_asked_for_in_the_last_ones_callback() throws Exception {
    backend.preparedColumns =
        columns("staff", "count bigint", "token bigint", "id int", "id int", "salary blob");
    FakeRequest groups =
        request("SELECT sum(salary) FROM staff GROUP BY id").with(each -> each.pageSize = 1);
    CountDownLatch called = new CountDownLatch(1);
    var first = start(groups);
    Sent sent = backend.next();
    var second =
        first.thenCompose(
            answer -> {
              var next = answer.cursor().execute(groups);
              try {
                backend.next();
              } catch (InterruptedException e) {
                throw new AssertionError(e);
              }
              called.countDown();
              return next;
            });
    sent.reply(
        List.of(),
        IntStream.of(1, 2)
            .mapToObj(id -> new ByteRow(bytesOf((long) id), bytesOf(id), bytesOf(id), cell(id, 5)))
            .toArray(ByteRow[]::new));
    called.await();
    executor.close();

    clock.advance(TIMEOUT.multipliedBy(StallWatch.TIMEOUTS));

    assertThat(second).isCompletedExceptionally();
  }

  @Test
  void should_time_out_while_a_tables_sample_does_not_come() {
    backend.beforeSample = () -> Uninterruptibles.awaitUninterruptibly(release);
    var read = start("SELECT salary FROM staff WHERE id = 1");

    clock.advance(TIMEOUT);

    assertThat(read).isDone();
    assertThat(failureOf(read)).isInstanceOf(DriverTimeoutException.class);
  }

  @Test
  void should_fail_a_sum_on_a_silent_node_after_three_time_outs() throws Exception {
    backend.preparedColumns = columns("staff", "count bigint", "id int", "salary blob");
    var sum = start("SELECT sum(salary) FROM staff");
    for (int i = 1; i < StallWatch.TIMEOUTS; i++) {
      Sent sent = backend.next();
      assertThat(sent.attributes().timeoutInForce()).isEqualTo(TIMEOUT);
      clock.advance(TIMEOUT);
      sent.answer().completeExceptionally(new DriverTimeoutException("timed out"));
    }
    List<Sent> last = new ArrayList<>();
    while (last.size() < SplitPacing.MOST_PER_NODE) {
      last.add(backend.next());
    }

    clock.advance(TIMEOUT.minus(MOMENT));
    assertThat(sum).isNotDone();
    clock.advance(MOMENT);

    assertThat(sum).isDone();
    assertThat(failureOf(sum))
        .isInstanceOf(DriverTimeoutException.class)
        .hasMessageContaining("no progress");
    assertThat(last)
        .allSatisfy(
            sent -> assertThat(failureOf(sent.answer())).isInstanceOf(CancellationException.class));
  }

  @Test
  void should_let_a_sum_that_makes_progress_run_long() throws Exception {
    backend.preparedColumns = columns("staff", "count bigint", "id int", "salary blob");
    var sum = start("SELECT sum(salary) FROM staff");
    Sent sent = backend.next();
    int pages = 0;
    for (; clock.nanoTime() < 20 * TIMEOUT.toNanos(); pages++) {
      clock.advance(TIMEOUT.minus(MOMENT));
      sent.answer().complete(page(List.of(), bytesOf(pages), new ByteRow(bytesOf(1), cell(1))));
      sent = backend.next();
    }
    backend.responder = rest -> page(List.of(), null);
    sent.reply(List.of());

    assertThat(sum.join().page().rows().get(0).get(0)).isEqualTo(bytesOf(pages));
  }

  /** Leaves each thread of the write queue stuck in sending a write that has no time-out. */
  private void occupyWriters() throws InterruptedException {
    Semaphore stuck = new Semaphore(0);
    backend.responder =
        sent -> {
          if (!sent.text().startsWith("INSERT")) {
            return null;
          }
          slowWritesSent.incrementAndGet();
          stuck.release();
          Uninterruptibles.awaitUninterruptibly(release);
          return page(List.of(), null);
        };
    for (int i = 0; i < THREADS; i++) {
      var unused = start(request(SLOW_WRITE).with(each -> each.timeout = Duration.ZERO));
      stuck.acquire();
    }
  }
}
