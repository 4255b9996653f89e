package io.blindsum.spark;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import io.blindsum.EncryptedSession;
import io.blindsum.cluster.LocalCluster;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;

/** The node that this module's tests share. It starts on first use and ends with the JVM. */
final class TestNode {
  static final InetSocketAddress ADDRESS =
      LocalCluster.builder()
          .jvmOption("-XX:TieredStopAtLevel=1")
          .jvmOption("-Dcassandra.unsafesystem=true")
          .setting("native_transport_timeout", "60s")
          .setting("range_request_timeout", "60s")
          .setting("read_request_timeout", "60s")
          .setting("write_request_timeout", "60s")
          .start()
          .contactPoint();

  private TestNode() {}

  /** Opens an encrypted session, and makes the keyspace if it is missing. */
  static CqlSession connect(Path config, String keyspace) {
    CqlSession plain =
        CqlSession.builder()
            .addContactPoint(ADDRESS)
            .withLocalDatacenter(LocalCluster.DATACENTER)
            .withConfigLoader(
                DriverConfigLoader.programmaticBuilder()
                    .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                    .withDuration(
                        DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, Duration.ofMinutes(1))
                    .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(1))
                    .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                    .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                    .build())
            .build();
    plain.execute(
        "CREATE KEYSPACE IF NOT EXISTS "
            + keyspace
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    return EncryptedSession.wrap(plain, config);
  }
}
