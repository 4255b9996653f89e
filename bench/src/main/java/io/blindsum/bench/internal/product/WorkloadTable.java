package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;

/** A table of one number a row, and one turn of each workload on it. Not thread-safe. */
final class WorkloadTable {
  /** Ids repeat after this many turns, so that the node does the same work early and late. */
  private static final int TURNS = 20;

  private final CqlSession session;
  private final String name;
  private final byte[] blob;
  private final int rows;

  private final PreparedStatement insert;
  private final PreparedStatement select;
  private long written;

  /**
   * Makes and fills a table whose amounts are numbers or, given a length, random blobs that stand
   * for cells.
   */
  WorkloadTable(CqlSession session, String name, int blobLength, int rows)
      throws InterruptedException {
    this.blob = new byte[blobLength];
    new Random(1).nextBytes(blob);
    this.session = session;
    this.name = name;
    this.rows = rows;
    String type = blobLength == 0 ? "bigint" : "blob";
    session.execute("CREATE TABLE " + name + " (id bigint PRIMARY KEY, amount " + type + ")");
    this.insert = session.prepare("INSERT INTO " + name + " (id, amount) VALUES (?, ?)");
    this.select = session.prepare("SELECT amount FROM " + name + " WHERE id = ?");
    insert(1);
  }

  /** Inserts rows with a prepared statement. */
  void insert(int inFlight) throws InterruptedException {
    write(inFlight, n -> insert.bind(idOf(n), storedOf(n)));
  }

  /** Inserts rows with a text for each, which no cache has seen. */
  void insertAsNewTexts(int inFlight) throws InterruptedException {
    write(
        inFlight,
        n ->
            SimpleStatement.newInstance(
                "INSERT INTO "
                    + name
                    + " (id, amount) VALUES ("
                    + idOf(n)
                    + ", "
                    + amountOf(n)
                    + ")"));
  }

  /** Reads the rows that were written last, and checks each. */
  void read(int inFlight) throws InterruptedException {
    run(
        inFlight,
        written - rows,
        n -> select.bind(idOf(n)),
        (result, n) -> {
          Row row = result.one();
          if (row == null
              || !storedOf(n).equals(blob.length == 0 ? row.getLong(0) : row.getByteBuffer(0))) {
            throw new IllegalStateException("Row " + idOf(n) + " of " + name + " read back wrong");
          }
        });
  }

  private void write(int inFlight, LongFunction<Statement<?>> statement)
      throws InterruptedException {
    run(inFlight, written, statement, (result, n) -> {});
    written += rows;
  }

  private void run(
      int inFlight,
      long first,
      LongFunction<Statement<?>> statement,
      ObjLongConsumer<AsyncResultSet> check)
      throws InterruptedException {
    new Callers(session, statement, check, first, first + rows).run(inFlight);
  }

  private Object storedOf(long n) {
    return blob.length == 0 ? amountOf(n) : ByteBuffer.wrap(blob);
  }

  private long idOf(long n) {
    return n % ((long) TURNS * rows);
  }

  private static long amountOf(long n) {
    return n * 7919 % 1_000_003 - 500_000;
  }
}
