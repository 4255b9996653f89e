package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.bench.Report;
import io.blindsum.bench.internal.ciphers.AesGcm;
import io.trino.tpch.Distributions;
import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The key and one number of TPC-H {@code part}'s first rows, and their true sum. */
record PartTable(String name, int rows, Partitioning shape, BigDecimal sum) {
  // The short exponent only shortens the load. Cells have the same size and cost the same to sum.
  static final String POLICY =
      """
      blindsum {
        plain-tables = ["tpch.plain_*", "tpch.aes_*", "tpch.loaded"]
        tables."tpch.small".p_size.type = int
        tables."tpch.medium".p_size.type = int
        tables."tpch.large".p_size.type = int
        tables."tpch.filtered".p_size.type = int
        tables."tpch.singles".p_size.type = int
        tables."tpch.pairs".p_size.type = int
        tables."tpch.wide".p_size.type = int
        tables."tpch.ckks".p_size { type = int, scheme = ckks }
        tables."tpch.bgv".p_size { type = int, scheme = bgv }
        tables."tpch.prices".p_retailprice {
          type = decimal, scale = 2, scheme = paillier, short-exponent = true
        }
      }
      """;

  /** The data is public, and a fixed key lets a later run use the same tables. */
  static final AesGcm AES_GCM = new AesGcm(new byte[32]);

  private static final int ROWS_AT_SCALE_ONE = 200_000;
  private static final int BATCHES_IN_FLIGHT = 8;

  enum Partitioning {
    SIZES("p_size", "int", "p_partkey", 200),
    SIZES_UNDER_AES("p_size", "blob", "p_partkey", 200),
    SIZES_UNDER_BOUND_AES("p_size", "blob", "p_partkey", 200),
    SIZES_IN_PAIRS("p_size", "int", "shelf, p_partkey", 200),
    SIZES_IN_ONE_PARTITION("p_size", "int", "shelf, p_partkey", 200),
    SIZES_IN_LARGE_CELLS("p_size", "int", "p_partkey", 1),
    PRICES("p_retailprice", "decimal", "p_partkey", 20);

    final String column;
    private final String type;
    private final String key;
    private final int batchRows;

    Partitioning(String column, String type, String key, int batchRows) {
      this.column = column;
      this.type = type;
      this.key = key;
      this.batchRows = batchRows;
    }

    boolean hasShelves() {
      return key.startsWith("shelf");
    }

    private Object[] rowOf(Part part) {
      long id = part.getPartKey();
      Number value = valueOf(part);
      return switch (this) {
        case SIZES_UNDER_AES -> new Object[] {id, AES_GCM.encrypt(value.longValue())};
        case SIZES_UNDER_BOUND_AES ->
            new Object[] {
              id, AES_GCM.encrypt(value.longValue(), ByteBuffer.allocate(Long.BYTES).putLong(0, id))
            };
        case SIZES_IN_PAIRS -> new Object[] {(int) (id + 1) / 2, id, value};
        case SIZES_IN_ONE_PARTITION -> new Object[] {0, id, value};
        default -> new Object[] {id, value};
      };
    }

    private Number valueOf(Part part) {
      return this == PRICES
          ? BigDecimal.valueOf(part.getRetailPriceInCents(), 2)
          : Integer.valueOf(part.getSize());
    }
  }

  static void createKeyspace(CqlSession session) {
    session.execute(
        "CREATE KEYSPACE IF NOT EXISTS tpch"
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  }

  /** Loads the table, unless an earlier run has finished doing so. */
  static PartTable ensure(
      CqlSession session, String name, int rows, Partitioning shape, Report report) {

    session.execute(
        "CREATE TABLE IF NOT EXISTS tpch.loaded (name text PRIMARY KEY, size int, total decimal)");
    var loaded = session.execute("SELECT size, total FROM tpch.loaded WHERE name = ?", name).one();
    if (loaded != null && loaded.getInt(0) == rows) {
      return new PartTable(name, rows, shape, Objects.requireNonNull(loaded.getBigDecimal(1)));
    }
    report.progress("loading " + rows + " rows into " + name);
    session.execute("DELETE FROM tpch.loaded WHERE name = ?", name);
    session.execute("DROP TABLE IF EXISTS tpch." + name);
    session.execute(
        "CREATE TABLE tpch.%s (%sp_partkey bigint, %s %s, PRIMARY KEY (%s))"
            .formatted(
                name,
                shape.hasShelves() ? "shelf int, " : "",
                shape.column,
                shape.type,
                shape.key));
    PreparedStatement insert =
        session.prepare(
            "INSERT INTO tpch.%s (%s, %s) VALUES (%s?, ?)"
                .formatted(name, shape.key, shape.column, shape.hasShelves() ? "?, " : ""));
    BigDecimal sum = load(session, insert, rows, shape);
    session.execute(
        "INSERT INTO tpch.loaded (name, size, total) VALUES (?, ?, ?)", name, rows, sum);
    return new PartTable(name, rows, shape, sum);
  }

  private static BigDecimal load(
      CqlSession session, PreparedStatement insert, int rows, Partitioning shape) {
    // The usual pool of comment text is larger than the whole heap that this suite may use.
    Distributions distributions = Distributions.getDefaultDistributions();
    double scale = (rows + 0.5) / ROWS_AT_SCALE_ONE;
    Deque<CompletableFuture<?>> inFlight = new ArrayDeque<>();
    BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
    BigDecimal sum = BigDecimal.ZERO;
    for (Part part :
        new PartGenerator(scale, 1, 1, distributions, new TextPool(1 << 20, distributions))) {
      Number value = shape.valueOf(part);
      sum =
          sum.add(
              value instanceof BigDecimal price ? price : BigDecimal.valueOf(value.longValue()));
      batch.addStatement(insert.bind(shape.rowOf(part)));
      if (batch.getStatementsCount() == shape.batchRows || part.getPartKey() == rows) {
        inFlight.add(session.executeAsync(batch.build()).toCompletableFuture());
        batch = BatchStatement.builder(BatchType.UNLOGGED);
      }
      if (inFlight.size() > BATCHES_IN_FLIGHT) {
        inFlight.remove().join();
      }
    }
    inFlight.forEach(CompletableFuture::join);
    return sum;
  }

  /** The partition key. */
  String partition() {
    return shape.hasShelves() ? "shelf" : "p_partkey";
  }

  /** What follows the selectors in a query for all the rows. */
  String from() {
    return " FROM tpch."
        + name
        + (shape == Partitioning.SIZES_IN_ONE_PARTITION ? " WHERE shelf = 0" : "");
  }
}
