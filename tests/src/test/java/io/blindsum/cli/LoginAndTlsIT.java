package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.blindsum.cli.DroppingRelay.Breakdown;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.testing.Commands;
import io.blindsum.testing.FreePort;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginAndTlsIT {
  private static final String PROBE = "SELECT key FROM system.local";
  private static final String LOGIN =
      "auth-provider { class = PlainTextAuthProvider, username = cassandra, password = cassandra }";
  private static final String TLS =
      """
      ssl-engine-factory {
        class = DefaultSslEngineFactory
        allow-dns-reverse-lookup-san = false
        truststore-path = "../node.p12"
        truststore-password = store-password
      }
      """;

  @TempDir static Path directory;
  private static LocalCluster node;

  @BeforeAll
  static void startNode() throws Exception {
    node =
        SharedNode.patientNode()
            .setting("authenticator", "PasswordAuthenticator")
            .setting("authorizer", "CassandraAuthorizer")
            .setting("permissions_validity", "0ms")
            // Guardrails hold only for roles that are no superusers. Samples start at QUORUM.
            .setting("read_consistency_levels_disallowed", "[QUORUM]")
            .setting(
                "client_encryption_options",
                "{enabled: true, optional: false, keystore: '%s', keystore_password: store-password}"
                    .formatted(selfSigned("node.p12")))
            .jvmOption("-XX:TieredStopAtLevel=1")
            .start();
    // Cassandra creates its first role some time after it starts to listen.
    Workspace client = client("first", LOGIN, TLS);
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> client.runWithoutContact("query", PROBE).succeeded());
  }

  @AfterAll
  static void stopNode() {
    if (node != null) {
      node.close();
    }
  }

  @Test
  void should_load_and_sum_over_tls_with_a_login() {
    Workspace client = client("right", LOGIN, TLS);
    Path file = client.write("pay.csv", "id,pay\n1,40\n2,2\n");

    client.runWithoutContact("load", file.toString(), "--table=secure.pay", "--key=id").succeeded();

    Outcome sum =
        client.runWithoutContact("query", "SELECT sum(pay) FROM secure.pay", "--format=csv");
    assertThat(sum.succeeded().lines()).endsWith("42");
  }

  @Test
  void should_name_the_grant_that_install_needs() {
    Workspace admin = client("admin", LOGIN, TLS);
    Workspace clerk = client("clerk", LOGIN, TLS, "auth-provider.username = clerk");
    String grant = "GRANT CREATE ON ALL FUNCTIONS IN KEYSPACE office";
    admin
        .runWithoutContact(
            "query",
            "--raw",
            """
            CREATE KEYSPACE office
                WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
            CREATE ROLE clerk WITH LOGIN = true AND PASSWORD = 'cassandra'
            """)
        .succeeded();

    assertThat(clerk.runWithoutContact("install", "--keyspace=office").failure())
        .contains("lacks permission", grant, "install --print");

    admin.runWithoutContact("query", "--raw", grant + " TO clerk").succeeded();
    clerk.runWithoutContact("install", "--keyspace=office").succeeded();
  }

  @Test
  void should_need_no_new_permission_for_a_table_without_a_record() {
    Workspace client = client("roles", LOGIN, TLS);
    Path file = client.write("pay.csv", "id,pay\n1,40\n");
    client.runWithoutContact("load", file.toString(), "--table=old.pay", "--key=id").succeeded();
    client
        .runWithoutContact(
            "query",
            "--raw",
            """
            ALTER TABLE old.pay WITH comment = '';
            CREATE ROLE app WITH LOGIN = true AND PASSWORD = 'cassandra';
            CREATE ROLE sensor WITH LOGIN = true AND PASSWORD = 'cassandra';
            GRANT SELECT ON old.pay TO app;
            GRANT MODIFY ON old.pay TO app;
            GRANT MODIFY ON old.pay TO sensor
            """)
        .succeeded();

    client.configure("datastax-java-driver.advanced.auth-provider.username = sensor");
    client.runWithoutContact("query", "INSERT INTO old.pay (id, pay) VALUES (2, 1)").succeeded();
    assertThat(client.runWithoutContact("check").succeeded().err()).contains("are not checked");

    client.configure("datastax-java-driver.advanced.auth-provider.username = app");
    client.runWithoutContact("query", "INSERT INTO old.pay (id, pay) VALUES (3, 1)").succeeded();
    client.runWithoutContact("load", file.toString(), "--table=old.pay").succeeded();
    Outcome sum = client.runWithoutContact("query", "SELECT sum(pay) FROM old.pay", "--format=csv");
    assertThat(sum.succeeded().lines()).endsWith("42");
    assertThat(client.runWithoutContact("check").succeeded().err()).contains("has no record");
    assertThat(client.runWithoutContact("check", "--record").failure()).contains("ALTER");
  }

  @Test
  void should_say_that_the_login_is_missing() {
    assertThat(client("anonymous", TLS).runWithoutContact("query", PROBE).failure())
        .contains("Cannot log in");
  }

  @Test
  void should_say_that_the_password_is_wrong_without_showing_it() {
    Workspace client = client("mistyped", LOGIN, TLS, "auth-provider.password = mistake");

    assertThat(client.runWithoutContact("query", PROBE).failure())
        .contains("Cannot log in")
        .doesNotContain("mistake");
  }

  @Test
  void should_point_to_tls_if_it_is_not_set_up() {
    assertThat(client("clear", LOGIN).runWithoutContact("query", PROBE).failure())
        .contains("If it needs TLS");
  }

  @Test
  void should_say_that_a_node_has_no_tls() {
    assertThat(client("eager", TLS).run("query", PROBE).failure()).contains("does not use TLS");
  }

  /** The first allowance ends in the handshake, and the second among the statements. */
  @ParameterizedTest
  @CsvSource({"HANG_UP, 0", "RESET, 0", "HANG_UP, 1000000", "RESET, 1000000"})
  void should_not_blame_tls_when_a_connection_with_tls_is_lost(Breakdown breakdown, long bytes)
      throws Exception {
    Workspace client = client("cut-" + breakdown + bytes, LOGIN, TLS);
    String statements = "SELECT * FROM system_schema.columns;".repeat(200);

    try (DroppingRelay relay = new DroppingRelay(node.contactPoint(), bytes, breakdown)) {
      assertThat(
              client
                  .runWithoutContact("query", "--raw", statements, "--contact=" + relay.contact())
                  .err())
          .contains(bytes == 0 ? "while connecting" : " of 200 failed", "Lost the connection")
          .doesNotContain("TLS", "SSL", "ssl");
    }
  }

  @Test
  void should_not_blame_tls_for_a_closed_port() throws Exception {
    String contact = "--contact=127.0.0.1:" + FreePort.find();

    assertThat(client("astray", TLS).runWithoutContact("query", PROBE, contact).failure())
        .contains("Cannot reach", "refused")
        .doesNotContain("TLS");
  }

  @Test
  void should_refuse_a_node_that_it_does_not_trust() throws Exception {
    String otherStore = "ssl-engine-factory.truststore-path = \"" + selfSigned("other.p12") + "\"";

    assertThat(client("wary", LOGIN, TLS, otherStore).runWithoutContact("query", PROBE).failure())
        .contains("TLS with", "failed");
  }

  @Test
  void should_name_a_missing_truststore() {
    Workspace client = client("lost", TLS, "ssl-engine-factory.truststore-path = lost.p12");

    assertThat(client.runWithoutContact("query", PROBE).failure()).contains("lost.p12");
  }

  private static Workspace client(String name, String... settings) {
    Workspace workspace = Workspace.create(directory.resolve(name));
    workspace.configure(
        """
        datastax-java-driver.basic.contact-points = ["127.0.0.1:%s"]
        datastax-java-driver.advanced {
        %s
        }
        """
            .formatted(node.contactPoint().getPort(), String.join("\n", settings)));
    return workspace;
  }

  private static Path selfSigned(String name) throws Exception {
    Path store = directory.resolve(name);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-startdate", "-1d"));
    command.addAll(List.of("-dname", "CN=" + name, "-ext", "SAN=ip:127.0.0.1"));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", "store-password"));
    Commands.finish(new ProcessBuilder(command)).succeeded();
    return store;
  }
}
