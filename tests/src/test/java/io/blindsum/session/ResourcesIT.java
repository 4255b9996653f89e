package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import io.blindsum.EncryptedSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a session counts, what it keeps, and what it gives back when it closes. */
@Timeout(600)
class ResourcesIT {
  private static Shop shop;

  @BeforeAll
  static void createTables() {
    shop =
        new Shop(
            """
            plain-tables = ["KS.p"]
            tables."KS.t" { a { type = int } }
            tables."KS.heavy" {
              a { type = int, scheme = paillier, modulus-bits = 2048, ring-length = 4 }
              b { type = int, scheme = ckks, ring-length = 4 }
            }
            """,
            "CREATE TABLE p (k int PRIMARY KEY, a int)",
            "CREATE TABLE t (k int PRIMARY KEY, a int)",
            "CREATE TABLE heavy (k int PRIMARY KEY, a int, b int)");
  }

  @AfterAll
  static void dropTables() {
    shop.close();
  }

  @Test
  void should_report_cells_time_and_ring_depth_through_the_drivers_metrics() {
    try (CqlSession session = withMetrics()) {
      session.execute("INSERT INTO heavy (k, a, b) VALUES (1, 2, 3)");
      session.execute("SELECT a FROM heavy WHERE k = 1");

      assertThat(gauge(session, "cells-sealed")).isEqualTo(2);
      assertThat(gauge(session, "cells-opened")).isEqualTo(1);
      assertThat(gauge(session, "seal-nanos")).isPositive();
      assertThat(gauge(session, "open-nanos")).isPositive();
      await().atMost(Duration.ofMinutes(2)).until(() -> gauge(session, "ring-depth") > 0);
    }
  }

  @Test
  void should_leave_a_session_open_that_is_wrapped_again() {
    assertThatThrownBy(() -> EncryptedSession.wrap(shop.session, shop.policy, shop.keyring))
        .hasMessageContaining("encrypted already");

    assertThat(shop.session.execute("SELECT * FROM t WHERE k = -1")).isEmpty();
  }

  @Test
  void should_remove_its_own_gauges_and_no_others_when_it_closes() {
    MetricRegistry registry = new MetricRegistry();
    Supplier<CqlSession> sameName =
        () ->
            shop.open(
                Shop.driver().withMetricRegistry(registry),
                shop.settings()
                    .withString(DefaultDriverOption.SESSION_NAME, "shop")
                    .withStringList(
                        DefaultDriverOption.METRICS_SESSION_ENABLED, List.of("bytes-sent")));
    CqlSession replaced = sameName.get();
    try (CqlSession current = sameName.get()) {
      replaced.close();
      current.execute("INSERT INTO t (k, a) VALUES (1, 2)");

      assertThat(gauge(current, "cells-sealed")).isEqualTo(1);
    }

    assertThat(registry.getNames()).noneMatch(name -> name.contains("blindsum"));
  }

  /** Texts on the plain table differ in their shape too, or one entry would serve them all. */
  @Test
  void should_keep_a_bounded_number_of_plans_under_a_million_texts() {
    try (EncryptedSession session = withMetrics()) {
      for (int i = 0; i < 1_000_000; i++) {
        session.explain("SELECT a" + (i % 10 == 0 ? " FROM t LIMIT " + i : i + " FROM p"));
      }

      assertThat(gauge(session, "cached-plans")).isLessThanOrEqualTo(20_000);
      session.execute("INSERT INTO t (k, a) VALUES (1, 2)");
      assertThat(gauge(session, "cached-plans")).isPositive();
    }
  }

  @Test
  void should_finish_its_writes_and_end_its_threads_when_it_closes() {
    Set<Thread> others = ourThreads();
    CqlSession session = shop.open(Shop.driver(), shop.settings());
    List<CompletableFuture<AsyncResultSet>> writes = new ArrayList<>();
    for (int k = 100; k < 110; k++) {
      String insert = "INSERT INTO heavy (k, a, b) VALUES (?, 2, 3)";
      writes.add(session.executeAsync(insert, k).toCompletableFuture());
    }
    writes.get(0).join();
    Set<Thread> started = ourThreads();
    started.removeAll(others);
    assertThat(started).map(Thread::getName).anyMatch(name -> !name.contains("worker"));

    session.close();

    assertThat(writes).allSatisfy(write -> assertThat(write.join().wasApplied()).isTrue());
    await().atMost(Duration.ofMinutes(1)).until(() -> others.containsAll(ourThreads()));
    assertThatThrownBy(() -> session.execute("INSERT INTO heavy (k, a) VALUES (1, 2)"))
        .hasMessageContaining("closed");
  }

  @Test
  void should_share_ring_threads_until_the_last_session_on_the_keyring_closes() {
    String insert = "INSERT INTO heavy (k, a, b) VALUES (?, 2, 3)";
    Set<Thread> others = ringThreads();
    Set<Thread> started;
    try (CqlSession second = shop.open(Shop.driver(), shop.settings())) {
      try (CqlSession first = shop.open(Shop.driver(), shop.settings())) {
        first.execute(insert, 200);
        started = ringThreads();
        started.removeAll(others);
        second.execute(insert, 201);
      }
      second.execute(insert, 202);

      assertThat(started).isNotEmpty().allMatch(Thread::isAlive);
      assertThat(ringThreads()).filteredOn(each -> !others.contains(each)).isSubsetOf(started);
      assertThat(
              second.execute("SELECT sum(b) FROM heavy WHERE k IN (200, 201, 202)").one().getInt(0))
          .isEqualTo(9);
    }

    assertThat(started).noneMatch(Thread::isAlive);
  }

  private static Set<Thread> ringThreads() {
    Set<Thread> threads = ourThreads();
    threads.removeIf(thread -> !thread.getName().matches("blindsum-(paillier|lattice)-.*"));
    return threads;
  }

  private static EncryptedSession withMetrics() {
    return shop.open(
        Shop.driver(),
        shop.settings()
            .withStringList(
                DefaultDriverOption.METRICS_SESSION_ENABLED, List.of("connected-nodes")));
  }

  private static long gauge(CqlSession session, String name) {
    Gauge<?> gauge =
        session
            .getMetrics()
            .orElseThrow()
            .getRegistry()
            .getGauges()
            .get(session.getName() + ".blindsum." + name);
    return (Long) gauge.getValue();
  }

  private static Set<Thread> ourThreads() {
    Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    threads.removeIf(thread -> !thread.getName().startsWith("blindsum-"));
    return threads;
  }
}
