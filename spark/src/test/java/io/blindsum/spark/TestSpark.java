package io.blindsum.spark;

import org.apache.spark.sql.SparkSession;

/** Starts Spark on loopback. */
final class TestSpark {
  private TestSpark() {}

  /** With the executor in this JVM. */
  static SparkSession.Builder local() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 4)
        .config("spark.sql.warehouse.dir", "target/warehouse")
        .config("spark.ui.enabled", false);
  }

  /**
   * With executors in JVMs of their own, which have Spark, the tests' classes and the one jar. The
   * catalog {@code db} is the {@link TestNode}.
   */
  static SparkSession.Builder cluster(int executors) {
    return local()
        .master("local-cluster[" + executors + ",1,1024]")
        .config("spark.jars", System.getProperty("blindsum.jar"))
        .config(
            "spark.executor.extraClassPath",
            System.getProperty("user.dir") + "/target/test-classes")
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .config("spark.locality.wait", "0s")
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "2min")
        .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
        .config("spark.cores.max", executors)
        .config("spark.cassandra.connection.host", "127.0.0.1")
        .config("spark.cassandra.connection.port", TestNode.ADDRESS.getPort())
        .config("spark.cassandra.connection.timeoutMS", 60_000)
        .config("spark.sql.catalog.db", "com.datastax.spark.connector.datasource.CassandraCatalog");
  }
}
