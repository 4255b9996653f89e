package io.blindsum.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The types and the errors of sums, on cells that need no node. */
class DecryptIT {
  private static final Keyring KEYRING = Keyring.generate();

  @TempDir static Path folder;
  private static Path config;
  private static SparkSession spark;

  @BeforeAll
  static void start() throws IOException {
    config =
        KeyFolder.with(KEYRING, folder)
            .config(
                """
                tables."a.b" {
                  tiny { type = tinyint }, big { type = bigint }, whole { type = varint }
                  real { type = float, scale = 2 }, money { type = decimal, scale = 2 }
                  "\\"Odd. Name\\"" { type = int, context = "x.y.z" }
                  paillier { type = bigint, scheme = paillier, modulus-bits = 2048 }
                  ckks { type = bigint, scheme = ckks }, bgv { type = bigint, scheme = bgv }
                  sealed { type = bigint, scheme = none }, equal { type = bigint, equality = true }
                  vector { type = "vector<float, 2>", scheme = ckks }
                }
                """);
    spark = TestSpark.local().getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tiny          | tinyint        | 127 127 1
          big           | bigint         | 9223372036854775807 -9223372036854775807 -5
          whole         | decimal(38,0)  | 99999999999999999999999 1 1
          real          | float          | 0.25 1.50 -8.00
          money         | decimal(38,18) | 0.01 0.01 -1234567.89
          "Odd. Name"   | int            | 2147483647 2147483647 2
          """)
  void should_give_the_types_and_values_of_sparks_own_sum_and_avg(
      String column, String type, String values) {
    String[] numbers = values.split(" ", -1);
    Dataset<Row> expected =
        spark
            .createDataset(List.of(numbers), Encoders.STRING())
            .selectExpr("cast(value AS " + type + ") AS x")
            .selectExpr("sum(x) AS total", "avg(x) AS mean");
    Dataset<Row> sums = sum(cells(KEYRING, spec(column), numbers)).withColumn("mean", col("total"));

    Dataset<Row> actual =
        BlindSums.decryptAverage(decrypt(sums, column), "MEAN", "a.b." + column, config);

    assertThat(actual.schema().simpleString()).isEqualTo(expected.schema().simpleString());
    if (!column.equals("big")) { // Spark's mean of those loses the small one.
      assertThat(actual.first()).isEqualTo(expected.first());
    } else {
      assertThat(actual.first().mkString(" ")).isEqualTo("-5 " + -5.0 / 3);
    }
  }

  @Test
  void should_show_only_a_short_line_of_an_executors_text() {
    Dataset<Row> fault = rows(("\0blindsum-fault:a\nb" + "c".repeat(9000)).getBytes(UTF_8));

    assertThatThrownBy(() -> decrypt(fault.toDF("total"), "big"))
        .hasMessageMatching("Cannot sum a.b.big: a\\?bc{297}");
  }

  @Test
  void should_give_null_for_no_cell_and_no_row_for_no_group() {
    Dataset<Row> nulls = spark.sql("SELECT 1 AS team, cast(null AS binary) AS value");

    assertThat(decrypt(sum(nulls), "big").first().isNullAt(0)).isTrue();
    assertThat(decrypt(sum(nulls.limit(0)), "big").first().isNullAt(0)).isTrue();
    assertThat(
            decrypt(
                    nulls.limit(0).groupBy("team").agg(BlindSums.sum(col("value")).as("total")),
                    "big")
                .collectAsList())
        .isEmpty();
  }

  @Test
  void should_sum_more_groups_than_spark_hashes_and_over_a_window() {
    Dataset<Row> rows = cells(KEYRING, spec("big"), "3").crossJoin(spark.range(0, 3000, 1, 3));
    rows.createOrReplaceTempView("threes");

    assertThat(
            decrypt(
                    spark.sql("SELECT blindsum_sum(value) total FROM threes GROUP BY id % 1000"),
                    "big")
                .collectAsList())
        .hasSize(1000)
        .allMatch(row -> row.getLong(0) == 9);
    assertThat(
            decrypt(
                    spark.sql(
                        "SELECT blindsum_sum(value) OVER (ORDER BY id) total FROM threes WHERE id < 3"),
                    "big")
                .collectAsList())
        .map(row -> row.getLong(0))
        .containsExactly(3L, 6L, 9L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"big", "paillier", "ckks", "bgv"})
  void should_name_the_column_of_a_damaged_cell(String column) {
    byte[] cell = seal(KEYRING, spec(column), "5");
    cell[cell.length - 20] ^= 1;

    assertRefused(sum(cells(KEYRING, spec(column), "1", "2").union(rows(cell))), column, "damaged");
  }

  @Test
  void should_name_the_column_of_any_value_that_does_not_belong_to_it() {
    ColumnSpec fraction =
        ColumnSpec.builder("a.b.big", "decimal").summable("symmetria", "direct", 2).build();
    Dataset<Row> good = cells(KEYRING, spec("big"), "1", "2", "3");

    Map.of(
            "no summand", rows(seal(KEYRING, spec("sealed"), "1")),
            "no summand:", rows(seal(KEYRING, spec("equal"), "1")),
            "too short", rows(new byte[0]),
            "not a Blindsum cell", spark.sql("SELECT binary('the salary is 5200')"),
            "the cell is damaged", rows(Arrays.copyOf(seal(KEYRING, spec("big"), "1"), 40)),
            "integrity check", cells(KEYRING, spec("tiny"), "1"),
            "written under keyring", cells(Keyring.generate(), spec("big"), "1"),
            "no key version 2", cells(KEYRING.rotate().activate(), spec("big"), "1"),
            "has paillier cells", cells(KEYRING, spec("paillier"), "1"),
            "another type", cells(KEYRING, fraction, "1.00"))
        .forEach((cause, bad) -> assertRefused(sum(good.union(bad).union(good)), "big", cause));
  }

  @Test
  void should_take_symmetria_cells_in_a_column_of_any_scheme_but_no_others() {
    ColumnSpec before =
        ColumnSpec.builder("a.b.bgv", "bigint").summable("symmetria", "direct", 0).build();
    Dataset<Row> cells = cells(KEYRING, spec("bgv"), "1").union(cells(KEYRING, before, "2"));

    assertThat(decrypt(sum(cells), "bgv").first().getLong(0)).isEqualTo(3);
    assertRefused(sum(cells.union(cells(KEYRING, spec("ckks"), "3"))), "bgv", "has ckks cells");
  }

  @Test
  void should_refuse_a_total_that_does_not_fit_and_leave_a_way_to_it() {
    Dataset<Row> large = sum(cells(KEYRING, spec("big"), "9223372036854775807", "1"));

    assertRefused(large, "big", "does not fit Spark's bigint");
    assertRefused(
        sum(cells(KEYRING, spec("money"), "99999999999999999999.99", "0.01")),
        "money",
        "does not fit Spark's decimal(38,18)");
    assertThat(PartialSum.fromBytes(large.first().getAs(0)).decrypt(KEYRING, spec("big")))
        .isEqualTo("9223372036854775808");
  }

  @Test
  void should_refuse_wrong_names_and_columns_that_are_no_sums() {
    Dataset<Row> cells = cells(KEYRING, spec("big"), "1");

    assertRefused(sum(cells), "other", "does not encrypt");
    assertRefused(sum(cells), "sealed", "no summand");
    assertRefused(sum(cells), "equal", "no summand");
    assertRefused(sum(cells), "vector", "not vectors");
    assertRefused(cells, "big", "one column named total, but has [value]");
    assertRefused(cells.toDF("total"), "big", "no partial sum");
    assertRefused(decrypt(sum(cells), "big"), "big", "of type bigint");
    assertThatThrownBy(() -> BlindSums.decrypt(sum(cells), "total", "b.big", config))
        .hasMessageContaining("KEYSPACE.TABLE.COLUMN");
  }

  @Test
  void should_refuse_distinct_and_other_arguments_in_sql() {
    Map.of("DISTINCT x", "does not take DISTINCT", "x, x", "one argument", "5", "BINARY")
        .forEach(
            (arguments, cause) ->
                assertThatThrownBy(
                        () ->
                            spark.sql(
                                "SELECT blindsum_sum(" + arguments + ") FROM VALUES (x'00') t(x)"))
                    .hasMessageContaining(cause));
  }

  @Test
  void should_say_how_to_store_a_sum_of_many_paillier_cells() {
    Dataset<Row> sums =
        sum(
            cells(KEYRING, spec("paillier"), "2")
                .crossJoin(spark.range(0, 66_000, 1, 1))
                .coalesce(1));

    assertThatThrownBy(sums::first).hasMessageContaining("BlindSums.sharePublicKeys");
  }

  private static void assertRefused(Dataset<Row> sums, String column, String cause) {
    assertThatThrownBy(() -> decrypt(sums, column))
        .isInstanceOf(BlindsumException.class)
        .hasMessageStartingWith("Cannot sum a.b." + column + ": ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("5200");
  }

  private static Dataset<Row> sum(Dataset<Row> cells) {
    return cells.agg(BlindSums.sum(col("value")).as("total"));
  }

  private static Dataset<Row> decrypt(Dataset<Row> sums, String column) {
    return BlindSums.decrypt(sums, "total", "a.b." + column, config);
  }

  private static ColumnSpec spec(String column) {
    CqlIdentifier name = CqlIdentifier.fromCql(column);
    return Policy.load(config)
        .tables()
        .get(0)
        .columns()
        .get(name)
        .spec(CqlIdentifier.fromCql("a"), CqlIdentifier.fromCql("b"), name);
  }

  private static Dataset<Row> cells(Keyring keyring, ColumnSpec column, String... values) {
    return rows(
        Stream.of(values).map(value -> seal(keyring, column, value)).toArray(byte[][]::new));
  }

  private static Dataset<Row> rows(byte[]... cells) {
    return spark.createDataset(List.of(cells), Encoders.BINARY()).toDF();
  }

  /** A sum never opens the sealed copy, so that is left empty. */
  private static byte[] seal(Keyring keyring, ColumnSpec column, String value) {
    BigInteger summand = new BigDecimal(value).setScale(column.scale()).unscaledValue();
    try (CellEngine engine = CellEngine.create(keyring)) {
      ByteBuffer cell =
          engine
              .column(column)
              .seal(ByteBuffer.allocate(0), Summand.of(summand), RowKey.of(ByteBuffer.allocate(1)));
      byte[] bytes = new byte[cell.remaining()];
      cell.get(bytes);
      return bytes;
    }
  }
}
