package io.blindsum.proxy;

import static io.blindsum.proxy.RawClient.codeOf;
import static io.blindsum.proxy.RawClient.options;
import static io.blindsum.proxy.RawClient.rowsOf;
import static io.blindsum.proxy.RawClient.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.shaded.guava.common.primitives.Bytes;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.testing.LogCapture;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsIT {
  private static final String SELECT = "SELECT pay FROM hr.staff";
  private static final String LOOPBACK = "--listen=127.0.0.1:0";

  @TempDir static Path directory;
  private static LocalCluster node;
  private static Workspace workspace;
  private static RunningProxy proxy;
  private static RawClient admin;

  @BeforeAll
  static void startNode() throws Exception {
    node =
        SharedNode.patientNode()
            .setting("authenticator", "PasswordAuthenticator")
            .setting("authorizer", "CassandraAuthorizer")
            .setting("permissions_validity", "0ms")
            .setting("credentials_validity", "0ms")
            .setting("roles_validity", "0ms")
            .jvmOption("-Dcassandra.auth_bcrypt_gensalt_log2_rounds=4")
            .jvmOption("-Dcassandra.role_password_update_min_interval_in_ms=0")
            .jvmOption("-Dcassandra.superuser_setup_delay_ms=0")
            .jvmOption("-Dcassandra.unsafesystem=true")
            .jvmOption("-XX:TieredStopAtLevel=1")
            .start();
    workspace = Workspace.create(directory);
    // The proxy must never lend a client the login of its own config.
    workspace.configure(
        """
    blindsum.tables."hr.staff" { pay { type = bigint } }
    datastax-java-driver.advanced.auth-provider { class = PlainTextAuthProvider, username = cassandra, password = cassandra }
    """);
    proxy = RunningProxy.start(workspace, node.contactPoint(), LOOPBACK);
    admin =
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptionsInstanceOf(AssertionError.class)
            .until(() -> logIn(proxy, "cassandra", "cassandra"), Objects::nonNull);
    administer(
        "CREATE KEYSPACE hr WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
        "CREATE TABLE hr.staff (id int PRIMARY KEY, pay bigint)",
        "INSERT INTO hr.staff (id, pay) VALUES (1, 40)",
        "INSERT INTO hr.staff (id, pay) VALUES (2, 2)");
    for (String role : List.of("reader", "stranger", "leaver")) {
      administer("CREATE ROLE " + role + " WITH LOGIN = true AND PASSWORD = 'Secret-" + role + "'");
    }
    administer("GRANT SELECT ON hr.staff TO reader", "GRANT SELECT ON hr.staff TO leaver");
  }

  @AfterAll
  static void stopNode() throws Exception {
    admin.close();
    proxy.close();
    node.close();
  }

  private static void administer(String... statements) throws IOException {
    for (String statement : statements) {
      assertThat(admin.ask(statement)).isNotInstanceOf(Error.class);
    }
  }

  private static RawClient logIn(RunningProxy to, String role, String password) throws IOException {
    RawClient client = RawClient.connect(to.address(), 4);
    assertThat(client.logIn(role, password)).isInstanceOf(AuthSuccess.class);
    return client;
  }

  private static RawClient logIn(String role) throws IOException {
    return logIn(proxy, role, "Secret-" + role);
  }

  private static void assertRefused(String role, String password) throws IOException {
    try (RawClient client = RawClient.connect(proxy.address(), 4)) {
      assertThat(codeOf(client.logIn(role, password))).isEqualTo(ErrorCode.AUTH_ERROR);
      assertThat(client.isClosed()).isTrue();
    }
  }

  @Test
  void should_refuse_a_wrong_password_also_while_the_role_is_logged_in() throws IOException {
    try (LogCapture log = new LogCapture();
        RawClient reader = logIn("reader")) {
      assertRefused("reader", "Secret-mistake");
      assertRefused("reader", "");
      assertRefused("", "");

      assertThat(rowsOf(reader.ask("SELECT sum(pay) FROM hr.staff"))).containsExactly("42");
      assertThat(log.text() + proxy.output()).doesNotContain("Secret-");
    }
  }

  @Test
  void should_answer_nothing_before_the_login() throws IOException {
    try (RawClient reader = logIn("reader")) {
      List<Message> requests =
          List.of(
              new Query(SELECT),
              new Query("SELECT * FROM system.local"),
              new Prepare(SELECT),
              new Execute(reader.prepare(SELECT), values()),
              new Register(List.of("SCHEMA_CHANGE")));
      for (Message request : requests) {
        for (int step = 0; step < 3; step++) {
          try (RawClient early = RawClient.connect(proxy.address(), 4)) {
            if (step > 0) {
              early.ask(new Startup());
            }
            // The last step sends the request right behind a wrong password.
            byte[] login =
                step < 2
                    ? new byte[0]
                    : RawClient.bytesOf(
                        4, 0, new AuthResponse(ByteBuffer.wrap("\0reader\0wrong".getBytes(UTF_8))));
            early.send(Bytes.concat(login, RawClient.bytesOf(4, 1, request)));

            assertThat(codeOf(early.receive().message))
                .isEqualTo(step < 2 ? ErrorCode.PROTOCOL_ERROR : ErrorCode.AUTH_ERROR);
            assertThat(early.isClosed()).isTrue();
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SELECT,
        SELECT + " WHERE pay > 0 ALLOW FILTERING",
        "SELECT sum(pay) FROM hr.staff GROUP BY id"
      })
  void should_give_a_role_without_select_nothing_for_anothers_id_or_paging_state(String select)
      throws IOException {
    try (RawClient reader = logIn("reader");
        RawClient stranger = logIn("stranger")) {
      byte[] id = reader.prepare(select);
      Rows first = (Rows) reader.ask(new Execute(id, options(List.of(), Map.of(), 1, null)));
      QueryOptions next = options(List.of(), Map.of(), 1, first.getMetadata().pagingState);

      assertThat(codeOf(stranger.ask(new Execute(id, next)))).isEqualTo(ErrorCode.UNPREPARED);
      assertThat(stranger.prepare(select)).isEqualTo(id);
      for (Message request :
          List.of(
              new Execute(id, next),
              new Execute(id, values()),
              new Query(select, next),
              new Query(select))) {
        Message answer = stranger.ask(request);
        assertThat(codeOf(answer)).isEqualTo(ErrorCode.UNAUTHORIZED);
        assertThat(((Error) answer).message).contains("User stranger");
      }
      assertThat(rowsOf(reader.ask(new Execute(id, next)))).containsExactly("2");
      assertThat(codeOf(reader.ask("UPDATE hr.staff SET pay = 1 WHERE id = 1")))
          .isEqualTo(ErrorCode.UNAUTHORIZED);
      assertThat(
              codeOf(
                  stranger.ask(
                      new AuthResponse(
                          ByteBuffer.wrap("\0reader\0Secret-reader".getBytes(UTF_8))))))
          .isEqualTo(ErrorCode.PROTOCOL_ERROR);
    }
  }

  @Test
  void should_follow_a_changed_password_and_a_revoked_permission() throws IOException {
    try (RawClient leaver = logIn("leaver")) {
      assertThat(rowsOf(leaver.ask(SELECT))).hasSize(2);
      administer(
          "ALTER ROLE leaver WITH PASSWORD = 'new'", "REVOKE SELECT ON hr.staff FROM leaver");

      assertRefused("leaver", "Secret-leaver");
      assertThat(codeOf(leaver.ask(SELECT))).isEqualTo(ErrorCode.UNAUTHORIZED);
      logIn(proxy, "leaver", "new").close();
    }
  }

  @Test
  void should_limit_the_roles_that_are_logged_in() throws Exception {
    try (RunningProxy small =
        RunningProxy.start(workspace, node.contactPoint(), LOOPBACK, "--max-roles=1")) {
      try (RawClient reader = logIn(small, "reader", "Secret-reader");
          RawClient second = RawClient.connect(small.address(), 4)) {
        assertThat(codeOf(second.logIn("stranger", "Secret-stranger")))
            .isEqualTo(ErrorCode.OVERLOADED);
        assertThat(rowsOf(reader.ask(SELECT))).hasSize(2);
        try (RawClient same = RawClient.connect(small.address(), 4)) {
          same.ask(new Startup());
          assertThat(
                  same.ask(
                      new AuthResponse(
                          ByteBuffer.wrap("ignored\0reader\0Secret-reader".getBytes(UTF_8)))))
              .isInstanceOf(AuthSuccess.class);
        }
      }
      await().until(() -> small.metric("connections") == 0);
      logIn(small, "stranger", "Secret-stranger").close();
    }
  }

  @Test
  void should_give_a_superuser_nothing_without_a_certificate_of_its_authority() throws Exception {
    Certificates files =
        new Certificates(directory).make("ca", null).make("proxy", "ca").make("client", "ca");
    // An authority of the same name, so that the client's TLS offers the certificate.
    Certificates forged =
        new Certificates(Files.createDirectory(directory.resolve("forged")))
            .make("ca", null)
            .make("client", "ca");
    Files.copy(forged.file("client.p12"), files.file("forged.p12"));

    try (RunningProxy guarded =
        RunningProxy.start(
            workspace,
            node.contactPoint(),
            LOOPBACK,
            "--tls-cert=" + files.file("proxy.pem"),
            "--tls-key=" + files.file("proxy.key"),
            "--tls-client-ca=" + files.file("ca.pem"))) {
      InetSocketAddress address = guarded.address();
      for (SocketFactory sockets :
          List.of(
              SocketFactory.getDefault(),
              files.presenting(null).getSocketFactory(),
              files.presenting("forged").getSocketFactory())) {
        try (RawClient client =
            new RawClient(sockets.createSocket(address.getAddress(), address.getPort()), 4)) {
          assertThatThrownBy(() -> client.logIn("cassandra", "cassandra"))
              .isInstanceOf(IOException.class);
        }
      }
      await().until(() -> guarded.metric("refused_tls_handshakes_total") == 3);
      assertThat(guarded.metric("requests_total")).isZero();

      try (CqlSession session =
          guarded
              .driver()
              .withSslContext(files.presenting("client"))
              .withAuthCredentials("reader", "Secret-reader")
              .build()) {
        assertThat(session.execute("SELECT sum(pay) FROM hr.staff").one().getLong(0)).isEqualTo(42);
      }
    }
    assertThat(
            workspace
                .run(
                    "proxy",
                    "--tls-cert=" + files.file("proxy.key"),
                    "--tls-key=" + files.file("proxy.key"),
                    "--tls-client-ca=" + files.file("ca.pem"))
                .failure())
        .contains("Cannot set up TLS", "proxy.key");
  }

  @Test
  void should_not_start_open_to_everyone() {
    Outcome anywhere = workspace.run("proxy", "--listen=0.0.0.0:0", "--allow-anonymous");
    Outcome halfTls = workspace.run("proxy", "--listen=0.0.0.0:0", "--tls-cert=a", "--tls-key=b");

    assertThat(List.of(anywhere, halfTls))
        .allSatisfy(
            outcome -> {
              assertThat(outcome.status()).isEqualTo(2);
              assertThat(outcome.err()).contains("--tls-client-ca");
            });
    assertThat(workspace.run("proxy", LOOPBACK).failure())
        .contains("asks for no login", "--allow-anonymous");
  }

  @Test
  void should_let_no_one_in_once_the_cluster_stops_asking_for_passwords() throws Exception {
    AtomicReference<InetSocketAddress> cluster = new AtomicReference<>(node.contactPoint());
    try (Recorder wire = new Recorder(cluster::get);
        RunningProxy misled = RunningProxy.start(workspace, wire.address(), LOOPBACK)) {
      logIn(misled, "reader", "Secret-reader").close();
      cluster.set(SharedNode.address());

      for (String password : List.of("Secret-reader", "anything")) {
        try (RawClient client = RawClient.connect(misled.address(), 4)) {
          assertThat(codeOf(client.logIn("reader", password))).isEqualTo(ErrorCode.SERVER_ERROR);
        }
      }
    }
  }
}
