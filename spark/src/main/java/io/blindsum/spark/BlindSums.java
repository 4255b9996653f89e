package io.blindsum.spark;

import io.blindsum.core.BlindsumException;
import io.blindsum.policy.Policy;
import io.blindsum.spark.internal.CellAggregator;
import io.blindsum.spark.internal.PublicKeys;
import io.blindsum.spark.internal.ResultDecryption;
import io.blindsum.spark.internal.Statistic;
import java.nio.file.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Sums of an encrypted column whose executors hold no key. They add the cells with {@link #sum},
 * and the driver finishes the sums with {@link #decrypt}. Thread-safe.
 *
 * <p>A sum has the checks of one that Cassandra makes, and no more. It cannot show that a cell was
 * left out, added twice or copied from another row.
 */
public final class BlindSums {
  private BlindSums() {}

  /**
   * The aggregate of a {@code binary} column of cells, which SQL knows as {@code blindsum_sum}. It
   * gives the bytes of a {@link io.blindsum.core.sum.PartialSum}, or null if all cells are null. A
   * value that cannot be added is reported by {@link #decrypt}.
   */
  public static Column sum(Column cells) {
    return CellAggregator.function().apply(cells);
  }

  /**
   * Runs a query, and decrypts one of its columns of sums on the driver.
   *
   * <p>The rows that it returns are in the driver's memory, in the query's order. To collect or
   * show them, or to decrypt another of their columns, sends nothing to the executors. Any other
   * use may, such as to sort, join, count, cache, iterate over or write them.
   *
   * <p>Floats and doubles are added as rounded to their cells' scale, which is all that a summand
   * holds.
   *
   * @param resultColumn the column of {@code result} that {@link #sum} made
   * @param keyspaceTableColumn the column that was summed, by its names in the policy
   * @param config the policy's file, which only the driver reads
   * @return the rows of {@code result}, with numbers of the type that Spark's own {@code sum} gives
   * @throws BlindsumException if the keyring does not open, a value is no cell with a summand, or a
   *     sum fails a check or does not fit its type
   */
  public static Dataset<Row> decrypt(
      Dataset<Row> result, String resultColumn, String keyspaceTableColumn, Path config) {
    return new ResultDecryption(Policy.load(config), keyspaceTableColumn, Statistic.SUM)
        .run(result, resultColumn);
  }

  /**
   * As {@link #decrypt}, but gives each sum over its number of cells, in the type of Spark's own
   * {@code avg}.
   */
  public static Dataset<Row> decryptAverage(
      Dataset<Row> result, String resultColumn, String keyspaceTableColumn, Path config) {
    return new ResultDecryption(Policy.load(config), keyspaceTableColumn, Statistic.AVERAGE)
        .run(result, resultColumn);
  }

  /**
   * Gives a keyring's public Paillier moduli to all later queries of a session. Without them, a sum
   * keeps each Paillier cell apart, and takes at most 65,536. {@link #decrypt} gives them to the
   * query that it runs, so this is for sums that are stored or cached first.
   */
  public static void sharePublicKeys(SparkSession spark, Path config) {
    PublicKeys.share(spark, Policy.load(config).openKeyring());
  }
}
