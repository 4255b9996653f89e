package io.blindsum.spark;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.spark.connector.cql.CassandraConnectionFactory;
import com.datastax.spark.connector.cql.CassandraConnector;
import com.datastax.spark.connector.cql.CassandraConnectorConf;
import com.datastax.spark.connector.cql.DefaultConnectionFactory;
import com.datastax.spark.connector.cql.DefaultScanner;
import com.datastax.spark.connector.cql.Scanner;
import com.datastax.spark.connector.rdd.CassandraTableScanRDD;
import com.datastax.spark.connector.rdd.ReadConf;
import io.blindsum.EncryptedSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.policy.Policy;
import io.blindsum.spark.internal.RddScanner;
import java.nio.file.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.IndexedSeq;

/**
 * Gives the Spark Cassandra Connector an {@link EncryptedSession}, so that DataFrames have the
 * application's types. Name it in {@code spark.cassandra.connection.factory}. Thread-safe.
 *
 * <p>It is for clusters that may see plaintext. The driver and every executor open the config at
 * {@value #CONFIG_SETTING}, and its keyring, on their own machines. No key travels through Spark.
 */
public final class EncryptedConnectionFactory implements CassandraConnectionFactory {
  /** The Spark setting that has the config's path. */
  public static final String CONFIG_SETTING = "spark.blindsum.config";

  private static final long serialVersionUID = 1L;
  private static final StackWalker CALLERS =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /** The connector calls this. */
  public EncryptedConnectionFactory() {}

  @Override
  public CqlSession createSession(CassandraConnectorConf settings) {
    Path config = config();
    Option<SparkContext> driver = SparkContext$.MODULE$.getActive();
    if (driver.isDefined()) {
      driver.get().addSparkListener(new SessionEviction());
    }
    return EncryptedSession.wrap(DefaultConnectionFactory.createSession(settings), config);
  }

  /** The caller is the connector's only sign of whether an RDD or a DataFrame is read. */
  @Override
  public Scanner getScanner(
      ReadConf read, CassandraConnectorConf settings, IndexedSeq<String> columns) {
    return CALLERS.getCallerClass() == CassandraTableScanRDD.class
        ? new RddScanner(read, settings, columns, Policy.load(config()))
        : new DefaultScanner(read, settings, columns);
  }

  private static Path config() {
    String config = SparkEnv.get().conf().get(CONFIG_SETTING, "");
    if (config.isEmpty()) {
      throw new BlindsumException(
          "Set %s to the path of blindsum.conf, before the Spark context starts"
              .formatted(CONFIG_SETTING));
    }
    return Path.of(config);
  }

  /** Each task has a copy of the factory, and the connector shares sessions among equal ones. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EncryptedConnectionFactory;
  }

  @Override
  public int hashCode() {
    return CONFIG_SETTING.hashCode();
  }

  /** The connector would give its cached session to the JVM's next context, whatever its config. */
  private static final class SessionEviction extends SparkListener {
    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd end) {
      CassandraConnector.evictCache();
    }
  }
}
