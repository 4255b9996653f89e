package io.blindsum.bench.internal.product;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.internal.ciphers.Malloc;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.policy.Policy;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Offers a session twice the Paillier writes that it can seal, with the driver's own time-outs, and
 * reads and sums meanwhile. It then looks for every write that was acknowledged, and fails if one
 * is missing or wrong.
 */
public final class OverloadClient {
  /** Starts each line that has a name and a value. */
  static final String FIGURE = "figure";

  private static final String POLICY =
      """
      blindsum.tables {
        "load.pay".amount { type = bigint, scheme = paillier }
        "load.small".amount.type = bigint
      }
      """;
  private static final int SMALL_ROWS = 1000;
  private static final int READS_A_SECOND = 200;
  private static final int STEPS = 10;
  private static final long SECOND = 1_000_000_000;

  private final CqlSession session;
  private final PreparedStatement insert;
  private final PreparedStatement select;
  private final Map<String, LongAdder> outcomes = new ConcurrentSkipListMap<>();
  private final LongAccumulator slowestRead = new LongAccumulator(Math::max, 0);
  private final LongAccumulator slowestWrite = new LongAccumulator(Math::max, 0);
  private final AtomicLong unanswered = new AtomicLong();
  private final BitSet acknowledged = new BitSet();

  private OverloadClient(CqlSession session) {
    this.session = session;
    this.insert = session.prepare("INSERT INTO load.pay (id, amount) VALUES (?, ?)");
    this.select = session.prepare("SELECT amount FROM load.small WHERE id = ?");
  }

  /** Takes the node's host and port, and the seconds to run. */
  public static void main(String[] arguments) throws Exception {
    InetSocketAddress node =
        new InetSocketAddress(InetAddress.getByName(arguments[0]), Integer.parseInt(arguments[1]));
    Policy policy = Policy.parse(POLICY);
    Keyring keyring = Keyring.generate();
    double rate = sealRate(policy, keyring);
    print("seals-per-second", rate);
    try (CqlSession session = EncryptedSession.wrap(TimedQueries.connect(node), policy, keyring)) {
      createTables(session);
      OverloadClient client = new OverloadClient(session);
      client.offer(2 * rate, Integer.parseInt(arguments[2]));
      client.check();
    }
  }

  /** What all cores seal in a second, with full tables and nothing else to do. */
  private static double sealRate(Policy policy, Keyring keyring) throws Exception {
    CqlIdentifier keyspace = CqlIdentifier.fromCql("load");
    CqlIdentifier table = CqlIdentifier.fromCql("pay");
    CqlIdentifier column = CqlIdentifier.fromCql("amount");
    try (CellEngine cells = CellEngine.create(keyring)) {
      ColumnCipher cipher =
          cells.column(
              requireNonNull(policy.table(keyspace, table).orElseThrow().columns().get(column))
                  .spec(keyspace, table, column));
      double best = 0;
      for (int second = 0; second < STEPS; second++) {
        long end = System.nanoTime() + SECOND;
        LongAdder sealed = new LongAdder();
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
            .parallel()
            .forEach(
                core -> {
                  for (long id = 0; System.nanoTime() - end < 0; id++) {
                    cipher.seal(
                        ByteRow.bytesOf(id), Summand.of(id), RowKey.of(ByteRow.bytesOf(id)));
                    sealed.increment();
                  }
                });
        best = Math.max(best, sealed.doubleValue());
      }
      return best;
    }
  }

  private static void createTables(CqlSession session) {
    for (String cql :
        List.of(
            "CREATE KEYSPACE load WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
            "CREATE TABLE load.pay (id int PRIMARY KEY, amount bigint)",
            "CREATE TABLE load.small (id int PRIMARY KEY, amount bigint)")) {
      session.execute(patient(cql));
    }
    // The first write derives the key, which no time-out covers.
    session.execute(patient("INSERT INTO load.pay (id, amount) VALUES (0, 0)"));
    for (int id = 0; id < SMALL_ROWS; id++) {
      session.execute(
          patient("INSERT INTO load.small (id, amount) VALUES (?, ?)", id, amountOf(id)));
    }
  }

  /** Never waits for an answer, as the requests of many users would not. */
  private void offer(double writesASecond, int seconds) throws InterruptedException {
    synchronized (acknowledged) {
      // At its full size from the start, so that it does not count as growth.
      int most = Math.toIntExact((long) (writesASecond * (seconds + 1)));
      acknowledged.set(most);
      acknowledged.clear(most);
    }
    long total = LongStream.range(0, SMALL_ROWS).map(OverloadClient::amountOf).sum();
    long start = System.nanoTime();
    int writes = 0;
    int reads = 0;
    int sums = 0;
    long tick = 0;
    for (int step = 1; step <= STEPS; step++) {
      long end = seconds * SECOND * step / STEPS;
      for (; System.nanoTime() - start < end; tick++) {
        double due = tick / 1000.0;
        for (; writes < due * writesASecond; writes++) {
          write(writes);
        }
        for (; reads < due * READS_A_SECOND; reads++) {
          read("reads", select.bind(reads % SMALL_ROWS), amountOf(reads % SMALL_ROWS));
        }
        for (; sums < due; sums++) {
          read("sums", SimpleStatement.newInstance("SELECT sum(amount) FROM load.small"), total);
        }
        TimeUnit.NANOSECONDS.sleep(start + tick * SECOND / 1000 - System.nanoTime());
      }
      System.gc();
      print(
          "memory." + end / SECOND + ".heap-mebibytes",
          0x1p-20 * ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
      print("memory." + end / SECOND + ".native-mebibytes", 0x1p-20 * Malloc.bytes());
    }
    while (unanswered.get() > 0) {
      Thread.sleep(10);
    }
    print("writes.offered", writes);
    outcomes.forEach((name, count) -> print(name, count.doubleValue()));
    print("writes.slowest-seconds", slowestWrite.doubleValue() / SECOND);
    print("reads.slowest-seconds", slowestRead.doubleValue() / SECOND);
  }

  private void write(int id) {
    send(
        "writes",
        insert.bind(id, amountOf(id)),
        slowestWrite,
        result -> {
          synchronized (acknowledged) {
            acknowledged.set(id);
          }
          return true;
        });
  }

  private void read(String kind, Statement<?> statement, long expected) {
    send(
        kind,
        statement,
        slowestRead,
        result -> requireNonNull(result.one()).getLong(0) == expected);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback counts every outcome.
  private void send(
      String kind,
      Statement<?> statement,
      LongAccumulator slowest,
      Predicate<AsyncResultSet> isRight) {
    long start = System.nanoTime();
    unanswered.incrementAndGet();
    session
        .executeAsync(statement)
        .thenApply(result -> isRight.test(result) ? "answered" : "wrong")
        .exceptionally(error -> StepFuture.unwrap(error).getClass().getSimpleName())
        .thenAccept(
            outcome -> {
              slowest.accumulate(System.nanoTime() - start);
              outcomes.computeIfAbsent(kind + "." + outcome, name -> new LongAdder()).increment();
              unanswered.decrementAndGet();
            });
  }

  private void check() {
    long stored = 0;
    for (Row row : session.execute(patient("SELECT id, amount FROM load.pay"))) {
      if (row.getLong(1) != amountOf(row.getInt(0))) {
        throw new BlindsumException("Row " + row.getInt(0) + " has a wrong amount.");
      }
      acknowledged.clear(row.getInt(0));
      stored++;
    }
    if (!acknowledged.isEmpty()
        || outcomes.keySet().stream().anyMatch(name -> name.endsWith(".wrong"))) {
      throw new BlindsumException(
          acknowledged.cardinality() + " acknowledged writes are missing. Outcomes: " + outcomes);
    }
    print("writes.stored", (double) stored);
  }

  private static SimpleStatement patient(String cql, Object... values) {
    return SimpleStatement.newInstance(cql, values).setTimeout(Duration.ofMinutes(1));
  }

  private static long amountOf(long id) {
    return id * 7919 % 1_000_003;
  }

  private static void print(String name, double value) {
    System.out.println(FIGURE + " " + name + " " + value);
  }
}
