package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * A client that keeps writing, reading, looking up and summing rows of its own partition of {@code
 * t}, and checks each answer. It ends at its first failure.
 */
final class RotatingTraffic implements AutoCloseable {
  static final String TABLE =
      "CREATE TABLE %s (client int, id int, email text, salary bigint, bonus bigint, note text, PRIMARY KEY (client, id))";
  static final String COLUMNS =
      "email { type = text, equality = true }, salary { type = bigint }, bonus { type = bigint, scheme = paillier, modulus-bits = 2048 }, note { type = text }";
  private static final int ROWS = 150;

  private final CqlSession session;
  private final String table;
  private final int client;
  private final PreparedStatement insert;
  private final long[] salaries = new long[ROWS];
  private final AtomicLong rounds = new AtomicLong();
  private final CompletableFuture<Void> running;
  private volatile boolean stopped;

  RotatingTraffic(CqlSession session, String table, int client) {
    this.session = session;
    this.table = table;
    this.client = client;
    this.insert =
        session.prepare(
            "INSERT INTO "
                + table
                + " (client, id, email, salary, bonus, note) VALUES (?, ?, ?, ?, ?, ?)");
    IntStream.range(0, ROWS).forEach(id -> write(id, id));
    this.running = CompletableFuture.runAsync(this::work, task -> new Thread(task).start());
  }

  private void write(int id, long salary) {
    session
        .executeAsync(insert.bind(client, id, "e" + id, salary, -salary, "n" + salary))
        .toCompletableFuture()
        .join();
    salaries[id] = salary;
  }

  /** Half the rows are never written again, so only re-encryption moves them. */
  private void work() {
    Random random = new Random(client);
    String where = " FROM " + table + " WHERE client = ?";
    while (!stopped) {
      write(random.nextInt(ROWS / 2), random.nextInt());
      int id = random.nextInt(ROWS);
      assertThat(
              session.execute(
                  "SELECT salary, bonus, note" + where + " AND email = ? ALLOW FILTERING",
                  client,
                  "e" + id))
          .map(Row::getFormattedContents)
          .containsExactly(
              "[salary:%d, bonus:%d, note:'n%1$d']".formatted(salaries[id], -salaries[id]));
      // The other client's newest cells may have a version that this one has not seen yet.
      assertThat(
              session.execute(
                  "SELECT salary, bonus FROM " + table + " WHERE client = ? LIMIT 40", 1 - client))
          .allMatch(row -> row.getLong(0) == -row.getLong(1));
      Row sums = session.execute("SELECT sum(salary), sum(bonus)" + where, client).one();
      assertThat(sums.getLong(0))
          .isEqualTo(Arrays.stream(salaries).sum())
          .isEqualTo(-sums.getLong(1));
      rounds.incrementAndGet();
    }
  }

  /** Returns after some more rounds, and throws if a statement has failed. */
  void keepGoing() {
    long enough = rounds.get() + 10;
    await().atMost(Duration.ofMinutes(2)).until(() -> running.isDone() || rounds.get() > enough);
    running.getNow(null);
  }

  @Override
  public void close() {
    stopped = true;
    running.join();
  }
}
