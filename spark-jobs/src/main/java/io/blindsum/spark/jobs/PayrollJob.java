package io.blindsum.spark.jobs;

import static org.apache.spark.sql.functions.col;

import io.blindsum.spark.BlindSums;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Adds up encrypted salaries by team, and averages them by city. It takes the config's path. */
public final class PayrollJob {
  private PayrollJob() {}

  public static void main(String[] arguments) {
    Path config = Path.of(arguments[0]);
    try (SparkSession spark = SparkSession.builder().appName("payroll").getOrCreate()) {
      spark
          .conf()
          .set("spark.sql.catalog.db", "com.datastax.spark.connector.datasource.CassandraCatalog");

      Dataset<Row> staff = spark.table("db.hr.staff"); // salary is binary
      Dataset<Row> sums = staff.groupBy("team").agg(BlindSums.sum(col("salary")).as("total"));
      BlindSums.decrypt(sums.orderBy("team"), "total", "hr.staff.salary", config).show();

      Dataset<Row> byCity =
          spark.sql(
              """
              SELECT city, blindsum_sum(salary) AS mean
              FROM db.hr.staff JOIN db.hr.teams USING (team) GROUP BY city ORDER BY city
              """);
      BlindSums.decryptAverage(byCity, "mean", "hr.staff.salary", config).show();
    }
  }
}
