package io.blindsum.bench.internal.product;

import com.codahale.metrics.Counting;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metrics.DefaultSessionMetric;
import io.blindsum.bench.internal.product.PartTable.Partitioning;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.BlindsumException;
import io.blindsum.policy.Aggregation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The queries that the suite times. Each throws unless its answer is right. */
record TimedQueries(CqlSession plain, CqlSession encrypted) {
  /** Only for Cassandra's own aggregates, which need more than the driver's two seconds. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final int RANGES = 16;

  /** A plain session with the driver's own time-outs, which counts the bytes that it receives. */
  static CqlSession connect(InetSocketAddress node) {
    return CqlSession.builder()
        .addContactPoint(node)
        .withLocalDatacenter(LocalCluster.DATACENTER)
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withStringList(
                    DefaultDriverOption.METRICS_SESSION_ENABLED,
                    List.of(DefaultSessionMetric.BYTES_RECEIVED.getPath()))
                .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build())
        .build();
  }

  void sumCountAndMean(PartTable table, Aggregation mode) {
    String column = table.shape().column;
    Row row =
        run("SELECT sum(%s), count(*), avg(%s)".formatted(column, column) + table.from(), mode);
    BigDecimal rows = BigDecimal.valueOf(table.rows());
    RoundingMode rounding =
        table.shape() == Partitioning.PRICES ? RoundingMode.HALF_EVEN : RoundingMode.DOWN;
    expect(table, number(row, 0), table.sum());
    expect(table, number(row, 1), rows);
    expect(table, number(row, 2), table.sum().divide(rows, rounding));
  }

  /** Sums each partition, of which there must be so many. */
  void sumOfEachPartition(PartTable table, int partitions, Aggregation mode) {
    String cql =
        "SELECT %1$s, sum(p_size)%2$s GROUP BY %1$s".formatted(table.partition(), table.from());
    long groups = 0;
    long sum = 0;
    for (Row row : execute(cql, mode)) {
      groups++;
      sum += row.getInt(1);
    }
    expect(table, BigDecimal.valueOf(groups), BigDecimal.valueOf(partitions));
    expect(table, BigDecimal.valueOf(sum), table.sum());
  }

  void count(PartTable table) {
    Row row = run("SELECT count(*)" + table.from(), Aggregation.AUTO);
    expect(table, number(row, 0), BigDecimal.valueOf(table.rows()));
  }

  /** Runs Cassandra's own sum of a plain table. */
  void nativeSum(PartTable twin, int atOnce) {
    expect(twin, overRanges("sum(p_size)", twin, atOnce, TimedQueries::firstNumber), twin.sum());
  }

  /** Fetches every AES-GCM cell, four ranges at a time, and decrypts while the next page comes. */
  void aesSum(PartTable table) {
    String selectors =
        table.shape() == Partitioning.SIZES_UNDER_BOUND_AES ? "p_size, p_partkey" : "p_size";
    expect(table, overRanges(selectors, table, 4, TimedQueries::decryptAndAdd), table.sum());
  }

  private static CompletionStage<BigDecimal> decryptAndAdd(AsyncResultSet page) {
    CompletionStage<BigDecimal> rest =
        page.hasMorePages()
            ? page.fetchNextPage().thenComposeAsync(TimedQueries::decryptAndAdd)
            : CompletableFuture.completedFuture(BigDecimal.ZERO);
    boolean bound = page.getColumnDefinitions().size() > 1;
    long sum = 0;
    for (Row row : page.currentPage()) {
      sum +=
          PartTable.AES_GCM.decrypt(
              Objects.requireNonNull(row.getBytesUnsafe(0)), bound ? row.getBytesUnsafe(1) : null);
    }
    return rest.thenApply(BigDecimal.valueOf(sum)::add);
  }

  private static CompletionStage<BigDecimal> firstNumber(AsyncResultSet result) {
    return CompletableFuture.completedFuture(number(Objects.requireNonNull(result.one()), 0));
  }

  /** Runs the aggregate that does nothing over the cells. */
  void nothing(PartTable table, int atOnce) {
    BigDecimal rows =
        overRanges("count(*), tpch.nothing(p_size)", table, atOnce, TimedQueries::firstNumber);
    expect(table, rows, BigDecimal.valueOf(table.rows()));
  }

  /**
   * Adds up the totals of equal token ranges, since Cassandra may not finish a whole large table
   * before its deadline.
   */
  private BigDecimal overRanges(
      String selectors,
      PartTable table,
      int atOnce,
      Function<AsyncResultSet, CompletionStage<BigDecimal>> total) {
    String query =
        "SELECT "
            + selectors
            + table.from()
            + " WHERE token(p_partkey) > ? AND token(p_partkey) <= ?";
    List<CompletableFuture<BigDecimal>> results = new ArrayList<>();
    long width = Long.divideUnsigned(-1L, RANGES);
    for (int i = 0; i < RANGES; i++) {
      if (i >= atOnce) {
        results.get(i - atOnce).join();
      }
      long after = Long.MIN_VALUE + i * width;
      long through = i == RANGES - 1 ? Long.MAX_VALUE : after + width;
      SimpleStatement range =
          SimpleStatement.newInstance(query, after, through).setTimeout(PATIENCE);
      results.add(plain.executeAsync(range).thenComposeAsync(total).toCompletableFuture());
    }
    return results.stream().map(CompletableFuture::join).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** The session's total of a driver metric. */
  long total(DefaultSessionMetric metric) {
    return ((Counting) plain.getMetrics().orElseThrow().getSessionMetric(metric).orElseThrow())
        .getCount();
  }

  private Row run(String cql, Aggregation mode) {
    return Objects.requireNonNull(execute(cql, mode).one());
  }

  private ResultSet execute(String cql, Aggregation mode) {
    var profile = plain.getContext().getConfig().getDefaultProfile();
    SimpleStatement query =
        SimpleStatement.newInstance(cql)
            .setExecutionProfile(profile.withString(Aggregation.PROFILE_OPTION, mode.name()));
    return encrypted.execute(query);
  }

  private static BigDecimal number(Row row, int index) {
    return new BigDecimal(String.valueOf(row.getObject(index)));
  }

  private static void expect(PartTable table, BigDecimal actual, BigDecimal expected) {
    if (actual.compareTo(expected) != 0) {
      throw new BlindsumException(
          table.name() + " gave " + actual + " in place of " + expected + ".");
    }
  }
}
