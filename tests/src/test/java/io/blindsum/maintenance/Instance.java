package io.blindsum.maintenance;

import static io.blindsum.maintenance.Wire.NUMBER;
import static io.blindsum.maintenance.Wire.WORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import io.blindsum.testing.SharedNode;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One of several instances of an application that keep using the table {@code t}. Each has rows of
 * its own, which it also writes to the plain table {@code twin}, and all count up in one shared
 * row.
 */
final class Instance implements AutoCloseable {
  static final String COLUMNS = "(id text PRIMARY KEY, balance bigint, note text, email text)";
  static final String SHARED_ROW = "'" + WORD + "-shared'";
  static final String EMAIL = "@example.org";

  private static final String MESSAGE_ROW = "'" + WORD + "-message'";
  private static final int ROWS = 40;

  /** How often this instance has added one to the shared row. */
  final AtomicLong increments = new AtomicLong();

  private final Jobs jobs;
  private final int number;
  private final Random random;
  private final AtomicLong steps = new AtomicLong();
  private final ReentrantLock turn = new ReentrantLock(true);
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Future<?> running;
  private CqlSession session;
  private boolean conditionalWrites = true;
  private volatile boolean stopped;

  Instance(Jobs jobs, int number, CqlSession session) {
    this.jobs = jobs;
    this.number = number;
    this.random = new Random(number);
    this.session = session;
    // The second half is never written again, so only the copy can bring it over.
    for (int row = 0; row < 2 * ROWS; row++) {
      insert(row);
    }
    running = thread.submit(this::workUntilStopped);
  }

  /**
   * Gives this instance another session, while the others work on, and lets it work for a while.
   */
  void switchTo(CqlSession next) throws Exception {
    betweenSteps(() -> session = next);
    long enough = steps.get() + 15;
    await().atMost(Duration.ofMinutes(3)).until(() -> running.isDone() || steps.get() > enough);
    if (running.isDone()) {
      running.get();
    }
  }

  void setConditionalWrites(boolean on) {
    betweenSteps(() -> conditionalWrites = on);
  }

  private void betweenSteps(Runnable change) {
    turn.lock();
    try {
      change.run();
    } finally {
      turn.unlock();
    }
  }

  /** Stops, and throws if a statement has failed or a read was wrong. */
  void stop() throws Exception {
    stopped = true;
    running.get();
  }

  private void workUntilStopped() {
    while (!stopped) {
      turn.lock();
      try {
        step(random.nextInt(ROWS));
        steps.incrementAndGet();
      } finally {
        turn.unlock();
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos()); // Leaves the jobs some processor.
    }
  }

  private void step(int row) {
    String where = " WHERE id = '" + id(row) + "'";
    switch (random.nextInt(8)) {
      case 0, 1 -> insert(row);
      case 2 -> write("DELETE FROM $t" + where);
      case 3 -> write("UPDATE $t SET balance = " + balance() + ", note = '" + note() + "'" + where);
      case 4 ->
          write(
              "INSERT INTO $t JSON '{\"id\": \"%s\", \"balance\": %d, \"email\": \"%s\"}'"
                  .formatted(id(row), balance(), email()));
      case 5 ->
          write(
              "UPDATE $t SET balance = ?, email = ? WHERE id IN (?, ?)",
              balance(),
              email(),
              id(row),
              id((row + 1) % ROWS));
      case 6 -> {
        if (conditionalWrites) {
          increment();
        } else {
          passMessage();
        }
      }
      default -> {
        String select = "SELECT balance, note, email FROM ";
        assertThat(jobs.rows(session, select + "$t" + where))
            .isEqualTo(jobs.rows(SharedNode.session(), select + "$twin" + where));
      }
    }
  }

  /**
   * Reads what any instance wrote last, which a read from a table that it missed would not show.
   */
  private void passMessage() {
    String where = " WHERE id = " + MESSAGE_ROW;
    synchronized (jobs) {
      assertThat(jobs.rows(session, "SELECT balance FROM $t" + where))
          .isEqualTo(jobs.rows(SharedNode.session(), "SELECT balance FROM $twin" + where));
      write("UPDATE $t SET balance = " + balance() + where);
    }
  }

  private void increment() {
    String where = " WHERE id = " + SHARED_ROW;
    long seen = session.execute("SELECT balance FROM " + jobs.table + where).one().getLong(0);
    ResultSet result =
        session.execute(
            "UPDATE " + jobs.table + " SET balance = ?" + where + " IF balance = ?",
            seen + 1,
            seen);
    increments.addAndGet(result.wasApplied() ? 1 : 0);
  }

  private void insert(int row) {
    write(
        "INSERT INTO $t (id, balance, note, email) VALUES (?, ?, ?, ?)",
        id(row),
        balance(),
        note(),
        email());
  }

  private void write(String cql, Object... values) {
    String text = cql.replace("$t", jobs.table);
    if (values.length > 0 && random.nextBoolean()) {
      session.execute(session.prepare(text).bind(values));
    } else {
      session.execute(text, values);
    }
    SharedNode.session().execute(cql.replace("$t", jobs.keyspace + ".twin"), values);
  }

  private String id(int row) {
    return WORD + "-" + number + "-" + row;
  }

  private long balance() {
    return NUMBER + random.nextInt(60_000);
  }

  private String note() {
    return WORD + random.nextInt(5);
  }

  private String email() {
    return random.nextInt(1000) + EMAIL;
  }

  @Override
  public void close() {
    stopped = true;
    thread.shutdown();
    await().atMost(Duration.ofMinutes(3)).until(thread::isTerminated);
  }
}
