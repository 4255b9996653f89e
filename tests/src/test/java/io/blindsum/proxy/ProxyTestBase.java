package io.blindsum.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * A keyspace with an encrypted table and a plain one, a proxy in front of it, and a client in it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ProxyTestBase {
  static final String COLUMNS = " (id int PRIMARY KEY, pay bigint, note text, level smallint)";

  String keyspace;
  Workspace workspace;
  RunningProxy proxy;
  RawClient client;

  /** More of the policy's section. */
  String rules() {
    return "";
  }

  RunningProxy start() throws IOException {
    return RunningProxy.start(workspace, SharedNode.address());
  }

  @BeforeAll
  void setUp(@TempDir Path directory) throws IOException {
    keyspace = SharedNode.newKeyspace();
    workspace = Workspace.create(directory);
    workspace.configure(
        ("""
    blindsum {
      plain-tables = ["*.plain"]
      tables."KS.staff" { pay { type = bigint }, note { type = text }, level { type = smallint } }
    """
                + rules()
                + "\n}")
            .replace("KS", keyspace));
    proxy = start();
    try (RawClient first = connect(proxy, 4)) {
      for (String table : List.of("staff", "plain")) {
        assertThat(first.ask("CREATE TABLE " + table + COLUMNS)).isNotInstanceOf(Error.class);
      }
    }
  }

  @BeforeEach
  void connect() throws IOException {
    client = connect(proxy, 4);
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  @AfterAll
  void tearDown() throws InterruptedException {
    proxy.close();
    SharedNode.session().execute("DROP KEYSPACE " + keyspace);
  }

  RawClient connect(RunningProxy to, int version) throws IOException {
    RawClient other = RawClient.ready(to.address(), version);
    assertThat(other.ask("USE " + keyspace)).isInstanceOf(SetKeyspace.class);
    return other;
  }

  void run(String... statements) throws IOException {
    for (String statement : statements) {
      assertThat(client.ask(statement)).isNotInstanceOf(Error.class);
    }
  }

  List<String> rows(String select) throws IOException {
    return RawClient.rowsOf(client.ask(select));
  }

  static ByteBuffer number(int value) {
    return ByteBuffer.allocate(4).putInt(0, value);
  }

  static ByteBuffer number(long value) {
    return ByteBuffer.allocate(8).putLong(0, value);
  }

  static ByteBuffer text(String value) {
    return ByteBuffer.wrap(value.getBytes(UTF_8));
  }
}
