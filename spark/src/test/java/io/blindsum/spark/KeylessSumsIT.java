package io.blindsum.spark;

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.cell.CellHeader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Compares sums of {@code shop.cells} with Spark's own of {@code shop.twin}. A column is named for
 * its scheme, and has cells of both formats, two key versions and two scales. One has two schemes.
 */
class KeylessSumsIT {
  static final List<String> COLUMNS = List.of("symmetria", "paillier", "ckks", "bgv", "mixed");

  @TempDir static Path folder;
  private static KeyFolder keys;
  private static Path config;
  private static SparkSession spark;

  @BeforeAll
  static void start() throws IOException {
    keys = KeyFolder.with(KeyFolder.releasedKeyring(), folder);
    write(0, 12, 3, "paillier");
    keys.rotateAndActivate();
    write(12, 60, 2, "symmetria");
    write(60, 120, 3, "paillier");
    spark = TestSpark.cluster(2).getOrCreate();
  }

  private static void write(int from, int to, int scale, String schemeOfMixed) throws IOException {
    StringBuilder policy = new StringBuilder("plain-tables = [\"shop.twin\", \"shop.regions\"]\n");
    for (String column : COLUMNS) {
      policy.append(
          "tables.\"shop.cells\".%s { type = decimal, scale = %d, scheme = %s }\n"
              .formatted(column, scale, column.equals("mixed") ? schemeOfMixed : column));
    }
    config = keys.config(policy.toString());
    try (CqlSession session = TestNode.connect(config, "shop")) {
      session.execute(
          "CREATE TABLE IF NOT EXISTS shop.regions (team int, region text, PRIMARY KEY (team, region))");
      for (String row :
          List.of("0, 'north'", "1, 'north'", "1, 'south'", "2, 'south'", "6, 'void'")) {
        session.execute("INSERT INTO shop.regions (team, region) VALUES (" + row + ")");
      }
      for (String table : List.of("shop.cells", "shop.twin")) {
        session.execute(
            "CREATE TABLE IF NOT EXISTS %s (id int PRIMARY KEY, team int, %s decimal)"
                .formatted(table, String.join(" decimal, ", COLUMNS)));
        Random random = new Random(from);
        for (int id = from; id < to; id++) {
          BigDecimal value = BigDecimal.valueOf(random.nextInt(), scale);
          session.execute(
              "INSERT INTO %s (id, team, %s) VALUES (:id, :team%s)"
                  .formatted(table, String.join(", ", COLUMNS), ", :value".repeat(COLUMNS.size()))
                  .replace(":value", id % 7 == 6 || id % 11 == 0 ? "null" : value.toPlainString()),
              id,
              id % 7);
        }
      }
    }
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void should_have_executors_in_other_processes() {
    String process = "reflect('java.lang.ProcessHandle', 'current')";

    assertThat(spark.range(0, 8, 1, 8).selectExpr(process).collectAsList())
        .map(row -> Long.parseLong(row.getString(0)))
        .hasSize(8)
        .doesNotContain(ProcessHandle.current().pid());
  }

  @ParameterizedTest
  @FieldSource("COLUMNS")
  void should_sum_and_average_groups_of_mixed_cells_as_the_twin_does(String column) {
    assertThat(cells().select(column).na().drop().collectAsList())
        .map(row -> CellHeader.of(ByteBuffer.wrap(row.<byte[]>getAs(0))))
        .map(header -> List.of(header.format(), header.scale()))
        .contains(List.of(1, 3), List.of(2, 2), List.of(2, 3));
    Column sums = BlindSums.sum(col(column));
    Dataset<Row> result =
        cells().groupBy("team").agg(sums.as("total"), sums.as("mean")).orderBy("team");

    Dataset<Row> decrypted =
        BlindSums.decryptAverage(decrypt(result, column), "mean", "shop.cells." + column, config);

    Dataset<Row> expected =
        twin().groupBy("team").agg(sum(column).as("total"), avg(column).as("mean")).orderBy("team");
    assertThat(decrypted.schema().simpleString()).isEqualTo(expected.schema().simpleString());
    assertThat(decrypted.collectAsList()).hasSize(7).isEqualTo(expected.collectAsList());
  }

  @ParameterizedTest
  @FieldSource("COLUMNS")
  void should_count_a_cell_each_time_that_a_join_in_sql_repeats_it(String column) {
    String query =
        """
        SELECT region, %s(a.%s) AS total
        FROM db.shop.%s a JOIN db.shop.regions r USING (team) JOIN db.shop.twin b ON a.id > b.id * 20
        GROUP BY ROLLUP (region) ORDER BY region
        """;

    assertThat(
            decrypt(spark.sql(query.formatted("blindsum_sum", column, "cells")), column)
                .collectAsList())
        .hasSize(4)
        .isEqualTo(spark.sql(query.formatted("sum", column, "twin")).collectAsList());
  }

  @Test
  void should_add_cells_from_parquet_while_the_machine_has_no_keyring() throws IOException {
    String copy = folder.resolve("cells.parquet").toString();
    String stored = folder.resolve("sums.parquet").toString();
    byte[] keyring = Files.readAllBytes(keys.keyring());
    Files.delete(keys.keyring());
    try {
      cells().write().parquet(copy);
      spark
          .read()
          .parquet(copy)
          .groupBy("team")
          .agg(
              col("team").as("again"),
              COLUMNS.stream()
                  .map(name -> BlindSums.sum(col(name)).as(name))
                  .toArray(Column[]::new))
          .write()
          .parquet(stored);
    } finally {
      Files.write(keys.keyring(), keyring);
    }

    Dataset<Row> result = spark.read().parquet(stored).drop("again").orderBy("team");
    for (String column : COLUMNS) {
      result = BlindSums.decrypt(result, column, "shop.cells." + column, config);
    }
    assertThat(result.collectAsList())
        .isEqualTo(
            twin()
                .groupBy("team")
                .sum(COLUMNS.toArray(String[]::new))
                .orderBy("team")
                .collectAsList());
  }

  @Test
  void should_keep_a_paillier_sum_small_in_decrypt_and_once_the_public_keys_are_shared() {
    Column total = BlindSums.sum(col("paillier"));
    UnaryOperator<Dataset<Row>> sized = rows -> rows.agg(length(total), total.as("total"));
    SparkSession sharing = spark.newSession();
    BlindSums.sharePublicKeys(sharing, config);
    int bound = 3 * (2 * 768 + 60); // a modulus and a product for each key version and scale

    assertThat(decrypt(sized.apply(cells()), "paillier").first().getInt(0)).isLessThan(bound);
    assertThat(sized.apply(sharing.table("db.shop.cells")).first().getInt(0)).isLessThan(bound);
    assertThat(sized.apply(cells()).first().getInt(0)).isGreaterThan(10 * bound);
  }

  @Test
  void should_stay_exact_when_tasks_fail_part_way_and_are_retried() {
    LongAccumulator scans = spark.sparkContext().longAccumulator();
    LongAccumulator merges = spark.sparkContext().longAccumulator();
    Dataset<Row> result =
        cells()
            .filter(failOnce(10, scans, col("id")))
            .groupBy("team")
            .agg(BlindSums.sum(col("mixed")).as("total"))
            .filter(failOnce(2, merges, length(col("total"))));

    assertThat(decrypt(result, "mixed").collectAsList())
        .containsExactlyInAnyOrderElementsOf(twin().groupBy("team").sum("mixed").collectAsList());
    assertThat(List.of(scans.value(), merges.value())).doesNotContain(0L);
  }

  private static Column failOnce(int row, LongAccumulator retried, Column argument) {
    return udf(new FailOnce(row, retried), DataTypes.BooleanType)
        .asNondeterministic()
        .apply(argument);
  }

  /** Fails a task's first attempt at some row, and counts the rows of later attempts. */
  private static final class FailOnce implements UDF1<Integer, Boolean> {
    private static final long serialVersionUID = 1L;
    private final LongAccumulator retried;
    private int rowsLeft;

    FailOnce(int row, LongAccumulator retried) {
      this.rowsLeft = row;
      this.retried = retried;
    }

    @Override
    public Boolean call(Integer id) {
      if (TaskContext.get().attemptNumber() > 0) {
        retried.add(1);
      } else if (--rowsLeft == 0) {
        throw new IllegalStateException("This task fails once, on purpose");
      }
      return true;
    }
  }

  private static Dataset<Row> decrypt(Dataset<Row> result, String column) {
    return BlindSums.decrypt(result, "total", "shop.cells." + column, config);
  }

  private static Dataset<Row> cells() {
    return spark.table("db.shop.cells");
  }

  private static Dataset<Row> twin() {
    return spark.table("db.shop.twin");
  }
}
