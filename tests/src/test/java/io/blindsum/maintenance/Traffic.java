package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.testing.SharedNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * An application that keeps writing to {@code accounts}, and gives each statement to a plain twin
 * table too, which so holds the expected rows. A third of the rows get the application's own
 * timestamps, one apart, a third get the driver's, and a third only conditional writes.
 */
final class Traffic implements AutoCloseable {
  static final String COLUMNS =
      "(id int PRIMARY KEY, balance bigint, note text, branch text, tags list<int>)";
  static final String ENCRYPTED = "balance { type = bigint }, note { type = text }";

  private static final int ROWS = 600;
  private static final long FIRST_TIME = 1_000_000;

  private final String keyspace;
  private final boolean lateWrites;
  private final Random random = new Random(8);
  private final long[] newest = new long[ROWS];
  private final AtomicLong statements = new AtomicLong();
  private final ReentrantLock turn = new ReentrantLock(true);
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Future<?> running;
  private long oldest = FIRST_TIME;
  private CqlSession session;
  private boolean conditionalWrites = true;
  private volatile boolean stopped;

  /**
   * Fills the table and starts writing. It closes each session that it is given.
   *
   * @param lateWrites whether some writes are older than all before them, deletions included
   */
  Traffic(String keyspace, CqlSession session, boolean lateWrites) {
    this.lateWrites = lateWrites;
    this.keyspace = keyspace;
    this.session = session;
    Arrays.fill(newest, FIRST_TIME);
    SharedNode.session().execute("CREATE TABLE " + keyspace + ".expected " + COLUMNS);
    for (int id = 0; id < ROWS; id++) {
      insert(id);
    }
    running = thread.submit(this::writeUntilStopped);
  }

  /** Restarts the application with another session, and lets it write for a while. */
  void switchTo(CqlSession next) {
    turn.lock();
    try {
      session.close();
      session = next;
    } finally {
      turn.unlock();
    }
    long enough = statements.get() + 150;
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> running.isDone() || statements.get() > enough);
  }

  /** Returns when no write of the kind that it switches off is under way. */
  void setConditionalWrites(boolean on) {
    turn.lock();
    try {
      conditionalWrites = on;
    } finally {
      turn.unlock();
    }
  }

  /** Stops writing, and checks values, seconds of expiry and the application's own write times. */
  void assertExpectedRows() throws Exception {
    stopped = true;
    running.get();
    int now = (int) (System.currentTimeMillis() / 1000);
    Map<Integer, List<Object>> expected = rows(SharedNode.session(), "expected", now);
    assertThat(expected).hasSizeGreaterThan(ROWS / 4);
    assertThat(rows(session, "accounts", now)).isEqualTo(expected);
    String sum = "SELECT sum(balance), count(balance) FROM " + keyspace;
    assertThat(Jobs.values(session.execute(sum + ".accounts").one()))
        .isEqualTo(Jobs.values(SharedNode.session().execute(sum + ".expected").one()));
  }

  private Map<Integer, List<Object>> rows(CqlSession reader, String table, int now) {
    String cql =
        "SELECT id, balance, note, branch, tags, ttl(balance), ttl(note), ttl(branch), "
            + ("writetime(balance), writetime(note) FROM " + keyspace + "." + table);
    Map<Integer, List<Object>> rows = new TreeMap<>();
    for (Row row : reader.execute(SimpleStatement.newInstance(cql).setNowInSeconds(now))) {
      int id = row.getInt(0);
      rows.put(id, Jobs.values(row).subList(0, hasOwnTimes(id) ? 10 : 8));
    }
    return rows;
  }

  private void writeUntilStopped() {
    while (!stopped) {
      turn.lock();
      try {
        int id = random.nextInt(ROWS);
        if (conditionalWrites || !isConditional(id)) {
          change(id);
        }
      } finally {
        turn.unlock();
      }
      LockSupport.parkNanos(Duration.ofMillis(2).toNanos()); // Leaves the jobs some processor.
    }
  }

  private void change(int id) {
    String where = " WHERE id = " + id + (isConditional(id) ? " IF EXISTS" : "");
    String update = "UPDATE %s" + using(id, true) + " SET ";
    switch (random.nextInt(8)) {
      case 0, 1 -> insert(id);
      case 2 -> run("DELETE FROM %s" + using(id, false) + where);
      case 3 -> run("DELETE note FROM %s" + using(id, false) + where);
      case 4 -> run(update + "note = 'n" + random.nextInt() + "', branch = 'b'" + where);
      case 5 -> run(update + "branch = 'c', tags = [" + random.nextInt(9) + ", 1]" + where);
      default -> run(update + "balance = " + random.nextInt() + where);
    }
  }

  private void insert(int id) {
    run(
        "INSERT INTO %s (id, balance, note, branch, tags) VALUES "
            + "(%d, %d, 'n%d', 'a', [1, 2, 1])".formatted(id, random.nextInt(), random.nextInt())
            + (isConditional(id) ? " IF NOT EXISTS" : using(id, true)));
  }

  private String using(int id, boolean mayExpire) {
    List<String> parts = new ArrayList<>();
    if (hasOwnTimes(id)) {
      boolean late = lateWrites && newest[id] > FIRST_TIME && random.nextInt(8) == 0;
      parts.add("TIMESTAMP " + (late ? --oldest : ++newest[id]));
    }
    if (mayExpire && !isConditional(id) && random.nextBoolean()) {
      parts.add("TTL " + (100_000 + random.nextInt(100_000)));
    }
    return parts.isEmpty() ? "" : " USING " + String.join(" AND ", parts);
  }

  private void run(String cql) {
    int now = (int) (System.currentTimeMillis() / 1000);
    session.execute(statement(cql, "accounts", now));
    SharedNode.session().execute(statement(cql, "expected", now));
    statements.incrementAndGet();
  }

  private SimpleStatement statement(String cql, String table, int now) {
    return SimpleStatement.newInstance(cql.formatted(keyspace + "." + table)).setNowInSeconds(now);
  }

  private static boolean hasOwnTimes(int id) {
    return id % 3 == 0;
  }

  private static boolean isConditional(int id) {
    return id % 3 == 2;
  }

  @Override
  public void close() throws InterruptedException {
    stopped = true;
    thread.shutdown();
    assertThat(thread.awaitTermination(3, TimeUnit.MINUTES)).isTrue();
    session.close();
  }
}
