package io.blindsum.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.spark.connector.cql.CassandraConnector;
import com.datastax.spark.connector.japi.CassandraJavaUtil;
import com.datastax.spark.connector.japi.CassandraRow;
import io.blindsum.core.keys.Keyring;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.types.DataTypes;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compares {@code clinic.visits} through the catalog {@code trusted} with {@code clinic.twin}
 * through the plain connector. Spark writes the even visits of both, and a session the odd ones.
 */
class ConnectionFactoryIT {
  private static final String POLICY =
      """
      plain-tables = ["clinic.twin"]
      tables."clinic.notes".note { type = text, equality = true }
      tables."clinic.visits" {
        patient { type = text, equality = true }
        code { type = int, equality = true, unordered = true }
        doctor { type = text, equality = true }
        born { type = date }, seen { type = timestamp }, tags { type = "list<text>" }
        home { type = place }, fee { type = decimal, scale = 2 }
        weight { type = double, scale = 1, scheme = paillier, modulus-bits = 2048 }
        pulse { type = int, scheme = bgv }
      }
      """;
  private static final String COLUMNS =
      "patient, code, n, doctor, born, seen, tags, home, fee, weight, pulse";

  @TempDir static Path folder;
  private static CqlSession session;
  private static SparkSession spark;

  @BeforeAll
  static void start() throws IOException {
    Path config = KeyFolder.with(Keyring.generate(), folder).config(POLICY);
    session = TestNode.connect(config, "clinic");
    session.execute("CREATE TYPE clinic.place (city text, floor int)");
    for (String table : List.of("clinic.visits", "clinic.twin")) {
      session.execute(
          """
          CREATE TABLE %s (patient text, code int, n int, doctor text, born date STATIC, seen timestamp,
            tags list<text>, home frozen<place>, fee decimal, weight double, pulse int, PRIMARY KEY (patient, code, n))
          """
              .formatted(table));
      session.execute("CREATE INDEX ON " + table + " (doctor)");
      for (int n = 1; n < 60; n += 2) {
        session.execute(
            "INSERT INTO %s (%s) VALUES ('p%d', %d, %d, 'd%d', '1980-02-29', %d, ['x'], {city: 'Oslo', floor: 2}, %d.25, 61.5, null)"
                .formatted(table, COLUMNS, n % 5, n % 4, n, n % 3, n * 1000, n));
      }
    }
    spark =
        TestSpark.cluster(1)
            .config("spark.blindsum.config", config.toString())
            .config(
                "spark.sql.catalog.trusted",
                "com.datastax.spark.connector.datasource.CassandraCatalog")
            .config(
                "spark.sql.catalog.trusted.spark.cassandra.connection.factory",
                EncryptedConnectionFactory.class.getName())
            .config("spark.sql.extensions", "com.datastax.spark.connector.CassandraSparkExtensions")
            .config("spark.cassandra.sql.inClauseToJoinConversionThreshold", 6)
            .getOrCreate();
    Dataset<Row> rows =
        spark.sql(
            """
            SELECT concat('p', id % 5) patient, int(id % 4) code, int(id) n, concat('d', id % 3) doctor,
              date '1980-02-29' born, timestamp_seconds(id) seen, array('é', string(id)) tags,
              named_struct('city', 'Lyon', 'floor', int(id)) home, cast(id / 4 AS decimal(38, 18)) fee,
              nullif(id / 2, 5) weight, int(-id) pulse
            FROM range(0, 60, 2, 3)
            """);
    rows.write()
        .format("org.apache.spark.sql.cassandra")
        .mode("append")
        .option("spark.cassandra.connection.factory", EncryptedConnectionFactory.class.getName())
        .option("keyspace", "clinic")
        .option("table", "visits")
        .save();
    rows.write()
        .format("org.apache.spark.sql.cassandra")
        .mode("append")
        .option("keyspace", "clinic")
        .option("table", "twin")
        .save();
  }

  @AfterAll
  static void stop() {
    spark.stop();
    session.close();
  }

  @Test
  void should_write_rows_that_a_session_reads() {
    assertThat(readBySession("visits")).hasSize(60).isEqualTo(readBySession("twin"));
  }

  @Test
  void should_store_cells_and_show_the_applications_types() {
    assertThat(spark.table("trusted.clinic.visits").schema())
        .isEqualTo(spark.table("db.clinic.twin").schema());
    assertThat(spark.table("db.clinic.visits").drop("n").schema().fields())
        .hasSize(10)
        .allMatch(field -> field.dataType().equals(DataTypes.BinaryType));
  }

  /** Each case names something that its plan shows to have been pushed down. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT * FROM %s                                                          | Requested Columns
          SELECT fee FROM %s WHERE fee > 7.25 AND pulse IS NULL                     | Requested Columns
          SELECT * FROM %s WHERE patient = 'p1'                                     | "patient" = ?
          SELECT fee FROM %s WHERE patient IN ('p1', 'p3', 'nobody')                | "patient" IN
          SELECT n FROM %s WHERE patient = 'p2' AND code > 0 AND code <= 2          | "code" > ?
          SELECT n, home FROM %s WHERE code >= 2                                    | "code" >= ?
          SELECT fee FROM %s WHERE code IN (1, 2) AND n < 30                        | "n" < ?
          SELECT tags FROM %s WHERE doctor = 'd1' AND fee > 3.5 AND weight < 60     | "fee" > ?
          SELECT n FROM %s WHERE doctor = 'd1' AND fee = 1 AND born = '1980-02-29'  | "fee" = ?
          SELECT n FROM %s WHERE doctor = 'd2' AND seen >= timestamp_seconds(20)    | "seen" >= ?
          SELECT count(*) FROM %s                                                   | RowCountRef
          SELECT count(*) FROM %s WHERE doctor = 'd0' AND code < 2                  | "code" < ?
          SELECT fee FROM %s WHERE patient IN ('p0', 'p1', 'p2') AND code IN (0, 3) | CassandraInJoin
          SELECT id, fee FROM range(3) JOIN %s ON patient = concat('p', id)         | Direct Join
          """)
  void should_read_what_the_twin_gives(String query, String pushed) {
    spark.conf().set("directJoinSetting", "on");
    Dataset<Row> encrypted = spark.sql(query.formatted("trusted.clinic.visits"));

    assertThat(
            encrypted.queryExecution().executedPlan().toString()
                + encrypted.queryExecution().explainString(ExplainMode.fromString("formatted")))
        .contains(pushed);
    assertThat(encrypted.collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            spark.sql(query.formatted("db.clinic.twin")).collectAsList());
  }

  @Test
  void should_refuse_a_value_that_the_column_cannot_hold() {
    Dataset<Row> tooPrecise = spark.sql("SELECT 'p9' patient, 1 code, 1 n, 7654.321 fee");

    assertThatThrownBy(() -> tooPrecise.writeTo("trusted.clinic.visits").append())
        .hasStackTraceContaining("more than 2 digits after the point")
        .satisfies(error -> assertThat(Throwables.getStackTrace(error)).doesNotContain("7654"));
  }

  @Test
  void should_join_on_an_encrypted_partition_key() {
    String query =
        "SELECT /*+ MERGE(a) */ a.fee, b.n FROM %s a JOIN db.clinic.twin b ON a.patient = b.patient";
    spark.conf().set("directJoinSetting", "off");

    assertThat(spark.sql(query.formatted("trusted.clinic.visits")).collectAsList())
        .hasSize(5 * 12 * 12)
        .containsExactlyInAnyOrderElementsOf(
            spark.sql(query.formatted("db.clinic.twin")).collectAsList());
  }

  @Test
  void should_scan_into_an_rdd_unless_the_partition_key_is_encrypted() {
    session.execute("CREATE TABLE clinic.notes (id int PRIMARY KEY, note text)");
    session.execute("INSERT INTO clinic.notes (id, note) VALUES (1, 'well')");
    session.execute(
        "CREATE MATERIALIZED VIEW clinic.by_note AS SELECT * FROM clinic.notes"
            + " WHERE note IS NOT NULL AND id IS NOT NULL PRIMARY KEY (note, id)");

    assertThat(scan("notes")).map(row -> row.getString("note")).containsExactly("well");
    for (String table : List.of("visits", "by_note")) {
      assertThatThrownBy(() -> scan(table))
          .hasMessageContaining("clinic." + table + ", whose partition key is encrypted");
    }
  }

  private static List<CassandraRow> scan(String table) {
    SparkConf settings =
        spark
            .sparkContext()
            .getConf()
            .set("spark.cassandra.connection.factory", EncryptedConnectionFactory.class.getName());
    return CassandraJavaUtil.javaFunctions(spark.sparkContext())
        .cassandraTable("clinic", table)
        .withConnector(CassandraConnector.apply(settings))
        .collect();
  }

  private static List<String> readBySession(String table) {
    return session.execute("SELECT JSON " + COLUMNS + " FROM clinic." + table).all().stream()
        .map(row -> row.getString(0))
        .sorted()
        .toList();
  }
}
