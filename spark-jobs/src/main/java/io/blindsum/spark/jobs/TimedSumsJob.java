package io.blindsum.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import io.blindsum.spark.BlindSums;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RelationalGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/**
 * The Spark side of {@code blindsum bench spark}, which takes the config's path.
 *
 * <p>Each line of its input is {@code SOURCE TABLE COLUMN}. The source is {@code cassandra}, or
 * {@code parquet} for a copy that it makes beside the config. It sums the table's {@code amount}
 * grouped by that column, and prints the seconds that this took and the total of (group + 1) × sum.
 */
public final class TimedSumsJob {
  private TimedSumsJob() {}

  public static void main(String[] arguments) {
    Path config = Path.of(arguments[0]);
    try (SparkSession spark = SparkSession.builder().appName("sums").getOrCreate();
        Scanner input = new Scanner(System.in, UTF_8)) {
      spark
          .conf()
          .set("spark.sql.catalog.db", "com.datastax.spark.connector.datasource.CassandraCatalog");
      while (input.hasNext()) {
        boolean parquet = input.next().equals("parquet");
        String table = input.next();
        String copy = config.resolveSibling(table).toString();
        if (parquet) {
          spark.table("db." + table).write().mode("ignore").parquet(copy);
        }
        String groups = input.next();
        long start = System.nanoTime();
        Dataset<Row> rows = parquet ? spark.read().parquet(copy) : spark.table("db." + table);
        List<Row> sums = sums(rows, groups, table, config).collectAsList();
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.println(
            seconds
                + " "
                + sums.stream().mapToLong(row -> (row.getInt(0) + 1) * row.getLong(1)).sum());
      }
    }
  }

  private static Dataset<Row> sums(Dataset<Row> rows, String groups, String table, Path config) {
    RelationalGroupedDataset grouped = rows.groupBy(groups);
    if (!rows.schema().apply("amount").dataType().equals(DataTypes.BinaryType)) {
      return grouped.agg(sum("amount"));
    }
    Dataset<Row> sums = grouped.agg(BlindSums.sum(col("amount")).as("total"));
    return BlindSums.decrypt(sums, "total", table + ".amount", config);
  }
}
