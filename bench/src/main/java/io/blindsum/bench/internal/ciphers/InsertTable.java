package io.blindsum.bench.internal.ciphers;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Workload;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Inserts values with a prepared statement. Each batch has its own partition, which is then read
 * back and added up. Not thread-safe.
 */
final class InsertTable implements Workload {
  private static final int IN_FLIGHT = 128;
  private static final int PAGE_ROWS = 500;

  private final CqlSession session;
  private final LongFunction<Object> toCell;
  private final Function<List<Row>, BigInteger> total;
  private final boolean onAllCores;
  private final PreparedStatement insert;
  private final PreparedStatement select;
  private int partition;

  private InsertTable(
      CqlSession session,
      String name,
      String type,
      LongFunction<Object> toCell,
      Function<List<Row>, BigInteger> total,
      boolean onAllCores) {
    this.session = session;
    this.toCell = toCell;
    this.total = total;
    this.onAllCores = onAllCores;
    session.execute(
        "CREATE TABLE %s (part int, id int, amount %s, PRIMARY KEY (part, id))"
            .formatted(name, type));
    insert = session.prepare("INSERT INTO %s (part, id, amount) VALUES (?, ?, ?)".formatted(name));
    select = session.prepare("SELECT amount FROM %s WHERE part = ?".formatted(name));
  }

  /** A {@code bigint} column, which the session may encrypt. */
  static InsertTable ofNumbers(CqlSession session, String name) {
    return new InsertTable(
        session,
        name,
        "bigint",
        value -> value,
        rows -> BigInteger.valueOf(rows.stream().mapToLong(row -> row.getLong(0)).sum()),
        false);
  }

  /**
   * A column that the application encrypts by hand.
   *
   * @param onAllCores whether to spread the work, as the encrypted session does for slow schemes
   */
  static <C> InsertTable byHand(
      CqlSession plain,
      String name,
      String type,
      Class<C> cell,
      Encrypter<C> encrypter,
      boolean onAllCores) {
    return new InsertTable(
        plain,
        name,
        type,
        encrypter::encrypt,
        rows ->
            encrypter.total(
                rows.stream().map(row -> Objects.requireNonNull(row.get(0, cell))).toList()),
        onAllCores);
  }

  @Override
  public int batch() {
    return 8192;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback records every failure.
  public double seconds(long[] values) {
    int part = partition++;
    Semaphore permits = new Semaphore(IN_FLIGHT);
    AtomicReference<Throwable> failure = new AtomicReference<>();
    IntStream ids = IntStream.range(0, values.length);
    long start = System.nanoTime();
    (onAllCores ? ids.parallel() : ids)
        .forEach(
            id -> {
              permits.acquireUninterruptibly();
              session
                  .executeAsync(insert.bind(part, id, toCell.apply(values[id])))
                  .whenComplete(
                      (result, error) -> {
                        failure.compareAndSet(null, error);
                        permits.release();
                      });
            });
    permits.acquireUninterruptibly(IN_FLIGHT);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (failure.get() != null) {
      throw new IllegalStateException("An insert failed", failure.get());
    }
    Encrypter.requireTotal(
        total.apply(session.execute(select.bind(part).setPageSize(PAGE_ROWS)).all()), values);
    return seconds;
  }
}
