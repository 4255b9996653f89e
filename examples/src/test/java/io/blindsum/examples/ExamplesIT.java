package io.blindsum.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.examples.builder.QueryBuilderExample;
import io.blindsum.examples.encoder.EncoderExample;
import io.blindsum.examples.mapper.MapperExample;
import io.blindsum.examples.spring.SpringExample;
import io.blindsum.policy.Policy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example's {@code main} with the shipped configuration, moved to a test's node. */
class ExamplesIT {
  private static final String KEYSPACE = "examples_" + UUID.randomUUID().toString().substring(0, 8);

  /** A Symmetria cell ends with its masked value and its tag. */
  private static final int SUMMAND_LENGTH = 32;

  private static LocalCluster cluster;
  private static Path config;
  private static CqlSession plain;

  @BeforeAll
  static void startNode(@TempDir Path directory) throws IOException {
    Integer port = Integer.getInteger("blindsum.test.port");
    if (port == null) {
      cluster =
          LocalCluster.builder()
              .jvmOption("-Dcassandra.unsafesystem=true")
              .setting("cas_contention_timeout", "30s")
              .setting("native_transport_timeout", "60s")
              .setting("range_request_timeout", "60s")
              .setting("read_request_timeout", "60s")
              .setting("write_request_timeout", "60s")
              .setting("user_defined_functions_warn_timeout", "10s")
              .setting("user_defined_functions_fail_timeout", "30s")
              .start();
      port = cluster.contactPoint().getPort();
    }
    config = writeConfig(directory, port);
    Policy policy = Policy.load(config);
    KeyringFile.create(
        policy.keyringFile().orElseThrow(),
        Keyring.generate(),
        Passphrase.wrapper(policy.passphrase(System.getenv()).orElseThrow()));
    plain =
        CqlSession.builder()
            .withConfigLoader(DriverConfigLoader.fromPath(config))
            .withKeyspace("system")
            .build();
    plain.execute(
        "CREATE KEYSPACE "
            + KEYSPACE
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  }

  @AfterAll
  static void stopNode() {
    plain.execute("DROP KEYSPACE " + KEYSPACE);
    plain.close();
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void should_run_the_query_builder() {
    assertThat(output(QueryBuilderExample::main))
        .containsExactly("19.99, gift wrap", "5.01, by courier", "In all: 25.00");
    assertEncrypted("orders", "customer, total, note");
  }

  @Test
  void should_run_the_object_mapper() {
    assertThat(output(MapperExample::main))
        .containsExactly(
            "Patient[id=1, name=Ann, born=1980-02-29, allergies=[latex], weight=61.5]",
            "Updated from a stale weight: false",
            "Mean weight: 71.0");
    assertEncrypted("patient", "name, born, weight");
  }

  @Test
  void should_run_spring_data() {
    assertThat(output(SpringExample::main))
        .containsExactly(
            "A raise on a stale row was refused",
            "[Employee[email=ann@example.org, salary=53000, version=2]]",
            "Payroll: 100000");
    assertEncrypted("employee", "email, salary");
  }

  @Test
  void should_run_a_custom_encoder_and_mask_its_ciphertexts() {
    assertThat(output(EncoderExample::main)).containsExactly("Summed by the server: 1007");

    // Three rows hold one value and so one cached ciphertext, yet their summands differ.
    assertThat(plain.execute("SELECT quantity FROM " + KEYSPACE + ".basket"))
        .map(row -> row.getByteBuffer(0))
        .map(cell -> cell.position(cell.limit() - SUMMAND_LENGTH))
        .hasSize(6)
        .doesNotHaveDuplicates();
  }

  private static void assertEncrypted(String table, String columns) {
    ResultSet stored = plain.execute("SELECT " + columns + " FROM " + KEYSPACE + "." + table);
    assertThat(stored.getColumnDefinitions())
        .map(ColumnDefinition::getType)
        .containsOnly(DataTypes.BLOB);
    assertThat(stored.all()).hasSize(2);
  }

  private static List<String> output(Consumer<String[]> main) {
    PrintStream console = System.out;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setOut(new PrintStream(captured, true, UTF_8));
    try {
      main.accept(new String[] {config.toString()});
    } finally {
      System.setOut(console);
    }
    return captured.toString(UTF_8).lines().toList();
  }

  private static Path writeConfig(Path directory, int port) throws IOException {
    Files.writeString(directory.resolve("passphrase"), "correct horse battery staple");
    Files.copy(Path.of("encoder.conf"), directory.resolve("encoder.conf"));
    String overrides =
        """
        blindsum.passphrase-file = passphrase
        datastax-java-driver {
          basic.contact-points = ["127.0.0.1:%d"]
          basic.session-keyspace = %s
          advanced {
            connection { connect-timeout = 60s, init-query-timeout = 60s }
            connection.set-keyspace-timeout = 60s
            control-connection.timeout = 60s
            heartbeat.timeout = 60s
            metadata.schema.request-timeout = 60s
            metadata.schema { debouncer.window = 1ms, refreshed-keyspaces = [%<s] }
            netty { admin-group.shutdown.quiet-period = 0, io-group.shutdown.quiet-period = 0 }
          }
        }
        """
            .formatted(port, KEYSPACE);
    return Files.writeString(
        directory.resolve("blindsum.conf"), Files.readString(Path.of("blindsum.conf")) + overrides);
  }
}
