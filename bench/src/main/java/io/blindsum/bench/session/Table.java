package io.blindsum.bench.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.bench.Settings;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;

/** A table of one number a row, and one turn of each workload on it. Not thread-safe. */
final class Table {
  /** Ids repeat after this many turns, so that the node does the same work early and late. */
  private static final int TURNS = 20;

  private final CqlSession session;
  private final String name;
  private final int rows;
  private final int inFlight;
  private final PreparedStatement insert;
  private final PreparedStatement select;
  private long written;

  Table(CqlSession session, String name, Settings settings) {
    this.session = session;
    this.name = name;
    this.rows = settings.integer("rows");
    this.inFlight = settings.integer("in-flight");
    session.execute("CREATE TABLE " + name + " (id bigint PRIMARY KEY, amount bigint)");
    this.insert = session.prepare("INSERT INTO " + name + " (id, amount) VALUES (?, ?)");
    this.select = session.prepare("SELECT amount FROM " + name + " WHERE id = ?");
  }

  /** Inserts rows with a prepared statement. */
  void insert() throws InterruptedException {
    write(n -> insert.bind(idOf(n), amountOf(n)));
  }

  /** Inserts rows with a text for each, which no cache has seen. */
  void insertAsNewTexts() throws InterruptedException {
    write(
        n -> SimpleStatement.newInstance("INSERT INTO " + name + " (id, amount) VALUES (" + idOf(n) + ", " + amountOf(n) + ")"));
  }

  /** Reads the rows that were written last, and checks each. */
  void read() throws InterruptedException {
    run(
        written - rows,
        n -> select.bind(idOf(n)), (result, n) -> {
          Row row = result.one();
          if (row == null || row.getLong(0) != amountOf(n)) {
            throw new IllegalStateException("Row " + idOf(n) + " of " + name + " read back wrong");
          }
        });
  }

  private void write(LongFunction<Statement<?>> statement) throws InterruptedException {
    run(written, statement, (result, n) -> {});
    written += rows;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the callback records every failure
  private void run(
      long first, LongFunction<Statement<?>> statement, ObjLongConsumer<AsyncResultSet> check)
      throws InterruptedException {
    Semaphore permits = new Semaphore(inFlight);
    AtomicReference<Throwable> failure = new AtomicReference<>();
    for (long next = first; next < first + rows; next++) {
      long n = next;
      permits.acquire();
      session
          .executeAsync(statement.apply(n))
          .thenAccept(result -> check.accept(result, n))
          .whenComplete(
              (ignored, error) -> {
                if (error != null) {
                  failure.set(error);
                }
                permits.release();
              });
    }
    permits.acquire(inFlight);
    if (failure.get() != null) {
      throw new IllegalStateException("A statement on " + name + " failed", failure.get());
    }
  }

  private long idOf(long n) {
 return n % ((long) TURNS * rows);
 }

 private static long amountOf(long n) { return n * 7919 % 1_000_003 - 500_000;
  }
}
