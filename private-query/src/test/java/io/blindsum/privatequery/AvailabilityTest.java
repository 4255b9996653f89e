package io.blindsum.privatequery;

import static io.blindsum.privatequery.BackgroundQuery.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.blindsum.privatequery.route.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits, queues and leaving, over HTTP, with a small query that the test holds or slows. */
class AvailabilityTest {
  private static final String SQL = "SELECT count(*) FROM tall WHERE x > 49 GROUP BY g";
  private static final PublicTable TABLE = table();

  private final AtomicInteger operations = new AtomicInteger();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Provider.Builder builder =
      Provider.builder().withTable(TABLE).withObserver(this::observe);
  private volatile boolean held;
  private volatile Duration delay = Duration.ZERO;

  @AfterEach
  void close() throws Exception {
    held = false;
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Interrupted", "analyst was closed"})
  void should_stop_the_work_when_the_analyst_leaves(String how) {
    Provider provider = start(builder.withQueueLength(1));
    Analyst leaving = analystOf(provider);
    int whole = operationsOf(leaving);
    delay = Duration.ofSeconds(1);
    BackgroundQuery query = new BackgroundQuery(leaving, SQL);
    await().atMost(PATIENCE).until(() -> operations.get() > 0);

    if (how.equals("Interrupted")) {
      query.interrupt();
    } else {
      leaving.close();
    }

    assertThat(query.failure()).hasMessageContaining(how);
    assertThat(operationsUntilTheQueueIsFree(provider)).isLessThan(whole / 2);
  }

  @Test
  void should_stop_the_work_when_the_listener_throws() {
    Provider provider = start(builder.withQueueLength(1));
    Analyst analyst = analystOf(provider);
    int whole = operationsOf(analyst);
    delay = Duration.ofSeconds(1);
    RuntimeException enough = new IllegalStateException("enough");

    assertThatThrownBy(
            () ->
                analyst.ask(
                    SQL,
                    Route.AUTO,
                    report -> {
                      throw enough;
                    }))
        .isSameAs(enough);
    assertThat(operationsUntilTheQueueIsFree(provider)).isLessThan(whole / 2);
  }

  @Test
  void should_never_start_a_query_that_was_left_while_it_waited() throws Exception {
    Provider provider = start(builder);
    int whole = operationsOf(analystOf(provider));
    BackgroundQuery first = hold(provider);
    BackgroundQuery left = waiting(provider, 1);
    BackgroundQuery last = waiting(provider, 2);

    left.interrupt();
    last.awaitReport(report -> report.queriesAhead() == 1);
    held = false;

    assertThat(last.answer().rows()).hasSize(50).isEqualTo(first.answer().rows());
    assertThat(operations).hasValue(2 * whole);
  }

  @Test
  void should_turn_queries_away_while_the_queue_is_full() throws Exception {
    Provider provider = start(builder.withQueueLength(2));
    hold(provider);
    BackgroundQuery second = waiting(provider, 1);
    Analyst third = analystOf(provider);

    assertThatThrownBy(() -> third.ask(SQL))
        .hasMessageContainingAll("429", "queue is full", "queries is 2", "--queue");
    assertThat(third.estimate(SQL, Route.AUTO)).isEqualTo(second.reports.get(0).estimate());
    held = false;
    assertThat(second.answer().rows()).isEqualTo(third.ask(SQL).rows());
  }

  @Test
  void should_finish_a_query_whose_keys_are_dropped_while_it_runs() throws Exception {
    Provider provider = start(builder.withKeyStoreMegabytes(6));
    BackgroundQuery first = hold(provider);
    BackgroundQuery second = waiting(provider, 1);
    held = false;

    assertThat(first.answer().rows()).hasSize(50).containsOnly(List.of(59L));
    assertThat(second.answer().rows()).hasSize(50);
    assertThat(first.reports).allMatch(report -> report.queriesAhead() == 0);
  }

  @Test
  void should_refuse_a_query_past_either_limit_and_do_no_work() {
    Analyst hurried = analystOf(start(builder.withTimeLimit(Duration.ofNanos(1))));
    Analyst cramped = analystOf(start(builder.withTimeLimit(PATIENCE).withMemoryLimitMegabytes(1)));

    assertThatThrownBy(() -> hurried.ask(SQL))
        .hasMessageContainingAll("422", "would take about", "raise --time-limit.");
    assertThatThrownBy(() -> cramped.ask(SQL))
        .hasMessageContainingAll("422", "limit is 1 MB", "raise --memory-limit.");
    assertThat(operations).hasValue(0);
  }

  @Test
  void should_stop_a_query_that_runs_far_past_the_limit() {
    Analyst unlimited = analystOf(start(builder));
    int whole = operationsOf(unlimited);
    Duration limit = unlimited.estimate(SQL, Route.AUTO).time().multipliedBy(2);
    Analyst analyst = analystOf(start(builder.withTimeLimit(limit)));
    delay = limit;

    assertThatThrownBy(() -> analyst.ask(SQL))
        .hasMessageContainingAll("503", "was stopped after", "--time-limit");
    assertThat(operations.get()).isLessThan(whole / 2);
  }

  @Test
  void should_blame_the_connection_when_the_provider_goes() {
    Provider provider = start(builder);
    BackgroundQuery query = hold(provider).awaitReport(report -> true);

    provider.close();

    assertThat(query.failure())
        .hasMessageContaining("connection to " + provider.uri() + " was lost");
  }

  @Test
  void should_take_only_limits_that_can_be_kept() {
    assertThatThrownBy(() -> builder.withTimeLimit(Duration.ZERO)).hasMessageContaining("positive");
    assertThatThrownBy(() -> builder.withMemoryLimitMegabytes(0)).hasMessageContaining("must be 1");
    assertThatThrownBy(() -> builder.withMemoryLimitMegabytes(Integer.MAX_VALUE))
        .hasMessageContaining("-Xmx");
  }

  private void observe(String operation) {
    operations.incrementAndGet();
    LockSupport.parkNanos(delay.toNanos());
    while (held) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** Counts the operations of the whole query, and starts the count afresh. */
  private int operationsOf(Analyst analyst) {
    analyst.ask(SQL);
    return operations.getAndSet(0);
  }

  /** Returns the count when a queue of one first admits another query. */
  private int operationsUntilTheQueueIsFree(Provider provider) {
    Analyst next = analystOf(provider);
    AtomicInteger count = new AtomicInteger(-1);
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(
            () ->
                next.ask(
                        SQL,
                        Route.AUTO,
                        report -> {
                          count.compareAndSet(-1, operations.get());
                          delay = Duration.ZERO;
                        })
                    .rows()
                    .size(),
            groups -> groups == 50);
    return count.get();
  }

  private BackgroundQuery hold(Provider provider) {
    held = true;
    BackgroundQuery query = new BackgroundQuery(analystOf(provider), SQL);
    await().atMost(PATIENCE).until(() -> operations.get() > 0);
    return query;
  }

  private BackgroundQuery waiting(Provider provider, int ahead) {
    return new BackgroundQuery(analystOf(provider), SQL)
        .awaitReport(report -> report.queriesAhead() == ahead);
  }

  private Provider start(Provider.Builder described) {
    Provider provider = described.start();
    opened.add(provider);
    return provider;
  }

  private Analyst analystOf(Provider provider) {
    Analyst analyst = Analyst.builder(provider.uri()).build();
    opened.add(analyst);
    return analyst;
  }

  /** So many values take a chain of rotations. */
  private static PublicTable table() {
    PublicTable.Builder table =
        PublicTable.builder("tall").addNumberColumn("x").addNumberColumn("g");
    IntStream.range(0, 3000).forEach(row -> table.addRow(row, row % 50));
    return table.build();
  }
}
