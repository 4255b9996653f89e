package io.blindsum.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.testing.Commands;
import io.blindsum.testing.SharedNode;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Measures in a JVM of its own, on two cores, what more threads and more sessions keep. */
public class HeapIT {
  private static final int COLUMNS = 200;
  private static final int THREADS = 64;
  private static final int SESSIONS = 4;

  /** With vectors' masks of 131 KB, that is 34 MB. */
  private static final int RING_LENGTH = 256;

  private static List<Long> bytes;

  @BeforeAll
  static void measure() throws Exception {
    List<String> options =
        List.of(
            "-Dblindsum.test.port=" + SharedNode.address().getPort(),
            "-XX:ActiveProcessorCount=2",
            "-XX:+UseSerialGC",
            "-XX:MarkSweepDeadRatio=0");
    bytes =
        Commands.finish(Commands.java(HeapIT.class, options)).succeeded().lines().stream()
            .map(Long::valueOf)
            .toList();
  }

  /** Ciphers of its own for 200 columns would take a thread 1 MB. */
  @Test
  void should_keep_nothing_of_a_wide_table_for_each_thread() {
    assertThat(bytes.get(0)).isLessThan(200_000);
  }

  @Test
  void should_keep_one_ring_for_all_sessions_on_a_keyring() {
    assertThat(bytes.get(1)).as("the first session").isGreaterThan(30_000_000);
    assertThat(bytes.get(2)).as("each further session").isLessThan(5_000_000);
  }

  /** Prints the heap that a further thread takes, then a first session, then a further one. */
  public static void main(String[] arguments) throws Exception {
    measureThreads();
    measureSessions();
    SharedNode.session().close();
  }

  private static void measureThreads() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(ScratchPool.CAPACITY + THREADS);
    try (Shop shop =
        new Shop(
            "tables.\"KS.wide\" { " + columns("c%d { type = int }") + " }",
            "CREATE TABLE wide (k int PRIMARY KEY, " + columns("c%d int") + ")")) {
      PreparedStatement insert =
          shop.session.prepare(
              "INSERT INTO wide (k, " + columns("c%d") + ") VALUES (1, " + columns("%d") + ")");
      Callable<?> write = () -> shop.session.execute(insert.bind());
      // Until the executor is full, each task gets a new thread.
      run(threads, ScratchPool.CAPACITY, write);
      long before = heapInUse();
      run(threads, THREADS, write);
      System.out.println((heapInUse() - before) / THREADS);
    } finally {
      threads.shutdown();
    }
  }

  private static void measureSessions() throws Exception {
    String type = "vector<float, 2>";
    List<CqlSession> sessions = new ArrayList<>();
    try (Shop shop =
        new Shop(
            "tables.\"KS.t\".v { type = \"%s\", scheme = ckks, ring-length = %d }"
                .formatted(type, RING_LENGTH),
            "CREATE TABLE t (k int PRIMARY KEY, v " + type + ")")) {
      long empty = heapInUse();
      fillRing(shop.session);
      long first = heapInUse();
      System.out.println(first - empty);
      while (sessions.size() < SESSIONS) {
        sessions.add(shop.open(Shop.driver(), shop.settings()));
        fillRing(sessions.get(sessions.size() - 1));
      }
      System.out.println((heapInUse() - first) / SESSIONS);
    } finally {
      sessions.forEach(CqlSession::close);
    }
  }

  private static void fillRing(CqlSession session) {
    session.execute("INSERT INTO t (k, v) VALUES (1, [1.0, 2.0])");
    await().atMost(Duration.ofMinutes(2)).until(HeapIT::areRingsFull);
  }

  /** A ring's threads wait once it is full. */
  private static boolean areRingsFull() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("blindsum-lattice"))
        .allMatch(thread -> thread.getState() == Thread.State.WAITING);
  }

  private static <T> void run(ExecutorService threads, int times, Callable<T> task)
      throws Exception {
    for (Future<T> result : threads.invokeAll(Collections.nCopies(times, task))) {
      result.get();
    }
  }

  private static String columns(String pattern) {
    return IntStream.range(0, COLUMNS).mapToObj(pattern::formatted).collect(joining(", "));
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
