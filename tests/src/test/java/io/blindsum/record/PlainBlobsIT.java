package io.blindsum.record;

import static io.blindsum.record.Clients.refusal;
import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.data.TupleValue;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.blindsum.EncryptedSession;
import io.blindsum.policy.Policy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An empty table with no record says nothing, so only the rule on bytes keeps plaintext out. */
class PlainBlobsIT {
  private static final ByteBuffer BYTES = ByteBuffer.wrap(new byte[] {1, 2}).asReadOnlyBuffer();

  private final Clients clients = new Clients();

  @AfterEach
  void close() {
    clients.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "protected", "hidden"})
  void should_send_only_bytes_to_a_blob(String kind) {
    run(
        clients.plain,
        "CREATE TABLE t (k blob, n int, o blob, c blob, e blob, PRIMARY KEY (k, n, o))");
    CqlSession session = session(kind);

    clients.sent.clear();
    for (Statement<?> statement : statements("secret", "'secret'", "\"secret\"")) {
      assertThat(refusal(() -> session.execute(statement)))
          .contains(clients.table, "only bytes")
          .doesNotContain("secret");
    }
    assertThat(clients.sent)
        .noneMatch(
            cql ->
                cql.matches(".*(WHERE k|WHERE token|INSERT|Batch).*")
                    && !cql.contains("system_schema"));

    statements(BYTES, "0x0102", "\"0x0102\"").forEach(session::execute);
    // A text of the same shape has passed by now.
    statements("secret", "'secret'", "\"secret\"")
        .forEach(statement -> refusal(() -> session.execute(statement)));
    statements(7, "7", "7").forEach(statement -> refusal(() -> session.execute(statement)));
    run(session, "UPDATE t SET c = textAsBlob('meant') WHERE k = 0x01 AND n = 1 AND o = 0x01");
    assertThat(rows(session, "SELECT blobAsText(c) FROM t WHERE k = 0x01 AND n = 1 AND o = 0x01"))
        .containsExactly(List.of("meant"));
  }

  private List<Statement<?>> statements(Object value, String constant, String json) {
    String row = " WHERE k = 0x01 AND n = 1 AND o = 0x01";
    String insert = "INSERT INTO t (k, n, o, c) VALUES (0x01, 1, 0x01, %s)";
    String select = "SELECT n FROM t WHERE ";
    String document = "{\"k\": \"0x01\", \"n\": 1, \"o\": \"0x01\", \"C\": " + json + "}";
    DataType type = CodecRegistry.DEFAULT.codecFor(value).getCqlType();
    TupleValue pair = DataTypes.tupleOf(DataTypes.INT, type).newValue(1, value);
    return List.of(
        SimpleStatement.newInstance(insert.formatted("?"), value),
        SimpleStatement.newInstance(insert.formatted("(blob) ?"), value),
        SimpleStatement.newInstance(insert.formatted(":v"), Map.of("v", value)),
        SimpleStatement.newInstance(insert.formatted("?"), Map.of("c", value)),
        SimpleStatement.newInstance(insert.formatted(constant)),
        SimpleStatement.newInstance(
            insert.formatted("(" + type.asCql(false, true) + ") " + constant)),
        SimpleStatement.newInstance(insert.formatted("fromJson(?)"), json),
        SimpleStatement.newInstance(insert.formatted("fromJson((text) '" + json + "')")),
        SimpleStatement.newInstance("INSERT INTO t JSON ?", document),
        SimpleStatement.newInstance("INSERT INTO t JSON '" + document + "'"),
        SimpleStatement.newInstance("UPDATE t SET c = ?" + row, value),
        SimpleStatement.newInstance("UPDATE t SET c = null" + row + " IF c = ?", value),
        SimpleStatement.newInstance("DELETE FROM t" + row + " IF c IN (0x01, " + constant + ")"),
        SimpleStatement.newInstance("BEGIN BATCH " + insert.formatted("?") + " APPLY BATCH", value),
        BatchStatement.newInstance(
            BatchType.LOGGED, SimpleStatement.newInstance(insert.formatted("?"), value)),
        SimpleStatement.newInstance(select + "k = ?", value),
        SimpleStatement.newInstance(select + "k IN ?", List.of(value)),
        SimpleStatement.newInstance(select + "k IN ?", Map.of("\"in(k)\"", List.of(value))),
        SimpleStatement.newInstance(select + "token(k) > token(?)", value),
        SimpleStatement.newInstance(select + "k = 0x01 AND (n, o) > (1, ?)", value),
        SimpleStatement.newInstance(select + "k = 0x01 AND (n, o) = ?", pair),
        SimpleStatement.newInstance(select + "k = 0x01 AND (n, o) IN ?", List.of(pair)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "protected"})
  void should_check_the_document_of_a_prepared_statement(String kind) {
    run(clients.plain, "CREATE TABLE t (id int PRIMARY KEY, c blob, e blob)");
    CqlSession session = session(kind);
    PreparedStatement insert = session.prepare("INSERT INTO t JSON ?");

    session.execute(insert.bind("{\"id\": 1, \"c\": \"0x0102\"}"));
    refusal(() -> session.execute(insert.bind("{\"id\": 1, \"c\": \"secret\"}")));

    assertThat(rows(session, "SELECT c FROM t")).containsExactly(List.of(BYTES));
  }

  @Test
  void should_refuse_a_statement_that_was_prepared_before_its_column_became_a_blob() {
    run(clients.plain, "CREATE TABLE t (id int PRIMARY KEY, c text)");
    CqlSession session = session("plain");
    PreparedStatement insert = session.prepare("INSERT INTO t (id, c) VALUES (?, ?)");

    run(session, "DROP TABLE t", "CREATE TABLE t (id int PRIMARY KEY, c blob)");

    refusal(() -> session.execute(insert.bind(1, "secret")));
  }

  @Test
  void should_not_trust_a_schema_that_lags() {
    CqlSession lagging =
        EncryptedSession.wrap(
            clients.connect(
                clients
                    .settings()
                    .withDuration(
                        DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMinutes(5))),
            clients.policy("plain-tables = [\"*\"]"),
            clients.keyring);

    run(clients.plain, "CREATE TABLE t (id int PRIMARY KEY, c blob)");
    assertThat(refusal(() -> lagging.execute("INSERT INTO t (id, c) VALUES (1, ?)", "secret")))
        .contains("only bytes");
    run(clients.plain, "ALTER TABLE t ADD d blob");
    assertThat(refusal(() -> lagging.execute("INSERT INTO t (id, d) VALUES (1, ?)", "secret")))
        .contains("only bytes");
    run(clients.plain, "ALTER TABLE t ADD note text");
    lagging.execute("INSERT INTO t (id, note) VALUES (1, ?)", "public");
  }

  private CqlSession session(String kind) {
    ProgrammaticDriverConfigLoaderBuilder settings = clients.settings();
    if (kind.equals("hidden")) {
      settings.withStringList(
          DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of("other"));
    }
    Policy policy =
        kind.equals("protected")
            ? clients.protect("e { type = int }")
            : clients.policy("plain-tables = [\"*\"]");
    return EncryptedSession.wrap(clients.connect(settings), policy, clients.keyring);
  }
}
