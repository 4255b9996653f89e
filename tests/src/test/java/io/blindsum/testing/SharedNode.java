package io.blindsum.testing;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.Version;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.cluster.LocalClusterBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.UUID;

/**
 * The node that all tests of a JVM share. It starts on first use and ends with the JVM, unless
 * {@code -Dblindsum.test.port} names one that runs already. Thread-safe.
 */
public final class SharedNode {
  /** The tag of tests that need Cassandra 5.0, which a run on an older node leaves out. */
  public static final String CASSANDRA_5 = "cassandra-5";

  private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static InetSocketAddress address;
  private static CqlSession session;

  private SharedNode() {}

  /** Where the node serves CQL. */
  public static synchronized InetSocketAddress address() {
    if (address == null) {
      Integer port = Integer.getInteger("blindsum.test.port");
      address = port == null ? start() : new InetSocketAddress(HOST, port);
    }
    return address;
  }

  /** The node's address as {@code --contact} takes it. */
  public static String contact() {
    return address().getHostString() + ":" + address().getPort();
  }

  /** Whether the node has what came with Cassandra 5.0, such as vectors and masks. */
  public static boolean isCassandra5() {
    return version().getMajor() >= 5;
  }

  /** The node's release of Cassandra. */
  public static Version version() {
    return session().getMetadata().getNodes().values().iterator().next().getCassandraVersion();
  }

  /** A plain session that all tests share. Never close it, nor a wrapper around it. */
  public static synchronized CqlSession session() {
    if (session == null) {
      session = newSession();
    }
    return session;
  }

  /** Opens a plain session, which the caller closes. */
  public static CqlSession newSession() {
    return configure(CqlSession.builder()).build();
  }

  /** Points a builder at the node, with the {@link #driverSettings}. */
  public static <B extends CqlSessionBuilder> B configure(B builder) {
    builder
        .addContactPoint(address())
        .withLocalDatacenter(LocalCluster.DATACENTER)
        .withConfigLoader(driverSettings().build());
    return builder;
  }

  /** Settings for any test's session: long time-outs, quick schema changes and quick closing. */
  public static ProgrammaticDriverConfigLoaderBuilder driverSettings() {
    return DriverConfigLoader.programmaticBuilder()
        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONNECTION_CONNECT_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONNECTION_SET_KEYSPACE_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONTROL_CONNECTION_AGREEMENT_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.HEARTBEAT_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(1))
        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.SESSION_LEAK_THRESHOLD, 0)
        .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
        .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
        .withBoolean(DefaultDriverOption.REQUEST_WARN_IF_SET_KEYSPACE, false);
  }

  /** Returns a keyspace name that no other test uses, without creating the keyspace. */
  public static String newKeyspaceName() {
    return "test_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
  }

  /** Creates an empty keyspace with one replica, and returns its name. */
  public static String newKeyspace() {
    String name = newKeyspaceName();
    session()
        .execute(
            "CREATE KEYSPACE "
                + name
                + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    return name;
  }

  /**
   * Starts the settings of any test's node, with time-outs that a loaded machine does not reach.
   * The deadline of a range read stays at Cassandra's default, which aggregates must live with.
   */
  public static LocalClusterBuilder patientNode() {
    return LocalCluster.builder()
        .setting("cas_contention_timeout", "30s")
        .setting("counter_write_request_timeout", "60s")
        .setting("native_transport_timeout", "60s")
        .setting("read_request_timeout", "30s")
        .setting("request_timeout", "60s")
        .setting("write_request_timeout", "60s")
        .setting("user_defined_functions_warn_timeout", "10s")
        .setting("user_defined_functions_fail_timeout", "30s");
  }

  private static InetSocketAddress start() {
    return patientNode()
        .heapMegabytes(2048)
        .setting("dynamic_data_masking_enabled", "true")
        .setting("sasi_indexes_enabled", "true")
        .jvmOption("-Dcassandra.test.flush_local_schema_changes=false")
        .jvmOption("-Dcassandra.unsafesystem=true")
        .start()
        .contactPoint();
  }
}
