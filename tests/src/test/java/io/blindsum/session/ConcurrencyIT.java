package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.QueryExecutionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many threads on one session, and writers that contend for one row. */
@Timeout(600)
class ConcurrencyIT {
  private static Shop shop;
  private static CqlSession session;

  @BeforeAll
  static void createTable() {
    shop =
        new Shop(
            "tables.\"KS.account\" { balance { type = bigint }, note { type = text } }",
            "CREATE TABLE account (id int PRIMARY KEY, balance bigint, note text)");
    session = shop.session;
  }

  @AfterAll
  static void dropTable() {
    shop.close();
  }

  @Test
  void should_give_each_of_32_threads_its_own_values() throws Exception {
    String insert = "INSERT INTO account (id, balance, note) VALUES (?, ?, ?)";
    inParallel(
        32,
        thread -> {
          for (int id = thread * 100; id < thread * 100 + 100; id++) {
            CallStyle style = CallStyle.ALL.get(id % 3);
            Object[] values = {id, -7L * id, "note " + id};
            style.run(
                session,
                id % 2 == 0
                    ? session.prepare(insert).bind(values)
                    : SimpleStatement.newInstance(insert, values));
            SimpleStatement select =
                SimpleStatement.newInstance("SELECT * FROM account WHERE id = " + id);
            Row row = style.run(session, select).rows().get(0);
            assertThat(List.of(row.getObject(0), row.getObject(1), row.getObject(2)))
                .containsExactly(values);
          }
          return thread;
        });

    assertThat(shop.raw("SELECT balance FROM KS.account WHERE id >= 0 ALLOW FILTERING"))
        .map(row -> row.getByteBuffer(0))
        .hasSize(3200)
        .doesNotHaveDuplicates();
  }

  /**
   * Under contention Cassandra may not know whether a write took. So this does not count successes:
   * each write appends its own mark to the note, and no step of the balance may be lost or doubled.
   */
  @Test
  void should_lose_no_update_among_optimistic_writers() throws Exception {
    session.execute("INSERT INTO account (id, balance, note) VALUES (-1, 0, '') IF NOT EXISTS");
    PreparedStatement update =
        session.prepare("UPDATE account SET balance = ?, note = ? WHERE id = -1 IF balance = ?");
    Queue<String> acknowledged = new ConcurrentLinkedQueue<>();

    inParallel(
        4,
        thread -> {
          int wins = 0;
          while (wins < 10) {
            try {
              Row seen = readSerially(-1);
              long balance = seen.getLong("balance");
              String mark = balance + ":" + thread;
              String note = seen.getString("note") + " " + mark;
              if (session.execute(update.bind(balance + 1, note, balance)).wasApplied()) {
                acknowledged.add(mark);
                wins++;
              }
            } catch (QueryExecutionException outcomeUnknown) {
              // The next read tells where things stand.
            }
          }
          return wins;
        });

    Row last = readSerially(-1);
    assertThat(last.getString("note").strip().split(" ", -1))
        .hasSize((int) last.getLong("balance"))
        .containsAll(acknowledged);
    assertThat(acknowledged)
        .hasSize(40)
        .map(mark -> mark.split(":", -1)[0])
        .doesNotHaveDuplicates();
  }

  /** Each write changes the cell's bytes but not its value, so every condition must still hold. */
  @Test
  void should_evaluate_again_if_only_the_bytes_changed() throws Exception {
    session.execute("INSERT INTO account (id, balance) VALUES (-2, 5) IF NOT EXISTS");

    List<Integer> refusals =
        inParallel(
            3,
            thread -> {
              int notApplied = 0;
              for (int answers = 0; answers < 8; ) {
                try {
                  String rewrite = "UPDATE account SET balance = 5 WHERE id = -2 IF balance = 5";
                  notApplied += session.execute(rewrite).wasApplied() ? 0 : 1;
                  answers++;
                } catch (QueryExecutionException outcomeUnknown) {
                  // Not an answer, so ask again.
                }
              }
              return notApplied;
            });

    assertThat(refusals).containsExactly(0, 0, 0);
  }

  private static Row readSerially(int id) {
    SimpleStatement select = SimpleStatement.newInstance("SELECT * FROM account WHERE id = ?", id);
    return session.execute(select.setConsistencyLevel(ConsistencyLevel.SERIAL)).one();
  }

  private static List<Integer> inParallel(int threads, IntFunction<Integer> work) throws Exception {
    CyclicBarrier start = new CyclicBarrier(threads);
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int thread = i;
      tasks.add(
          () -> {
            start.await();
            return work.apply(thread);
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Integer> results = new ArrayList<>();
      for (Future<Integer> result : pool.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }
}
