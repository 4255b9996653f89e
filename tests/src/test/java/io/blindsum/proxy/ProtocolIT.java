package io.blindsum.proxy;

import static io.blindsum.proxy.RawClient.codeOf;
import static io.blindsum.proxy.RawClient.options;
import static io.blindsum.proxy.RawClient.rowsOf;
import static io.blindsum.proxy.RawClient.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultProtocolVersion;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.testing.LogCapture;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtocolIT extends ProxyTestBase {
  @Override
  String rules() {
    return """
   tables."KS.changing" { pay { type = bigint } }
   tables."KS.large" { note { type = text } }
        tables."KS.moving" { stored-as = moving_v2, migration = dual-write, pay { type = bigint } }
   """;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 6, 66})
  void should_tell_a_client_of_another_version_to_step_down(int version) throws IOException {
    try (RawClient other = RawClient.connect(proxy.address(), 4)) {
      other.send(new byte[] {(byte) version, 0, 0, 7, 5, 0, 0, 0, 0});
      Frame answer = other.receive();

      assertThat(answer.streamId).isEqualTo(7);
      assertThat(codeOf(answer.message)).isEqualTo(ErrorCode.PROTOCOL_ERROR);
      assertThat(((Error) answer.message).message)
          .startsWith("Invalid or unsupported protocol version");
    }
  }

  @ParameterizedTest
  @CsvSource({"V3, none", "V3, lz4", "V4, snappy", ", lz4"})
  void should_serve_the_java_driver(DefaultProtocolVersion version, String compression) {
    ProgrammaticDriverConfigLoaderBuilder settings =
        SharedNode.driverSettings()
            .withString(DefaultDriverOption.PROTOCOL_COMPRESSION, compression);
    if (version != null) {
      settings.withString(DefaultDriverOption.PROTOCOL_VERSION, version.name());
    }
    String note = compression.repeat(2000);
    try (CqlSession session =
        proxy.driver().withConfigLoader(settings.build()).withKeyspace(keyspace).build()) {
      session.execute(
          session
              .prepare("INSERT INTO staff (id, pay, note) VALUES (?, ?, ?)")
              .bind(1, 5200L, note)
              .setQueryTimestamp(System.currentTimeMillis() * 1000));
      Row row =
          session
              .execute(session.prepare("SELECT pay, note FROM staff WHERE id = ?").bind(1))
              .one();

      assertThat(session.getContext().getProtocolVersion())
          .isEqualTo(version == null ? ProtocolVersion.V4 : version);
      assertThat(row.getLong(0)).isEqualTo(5200);
      assertThat(row.getString(1)).isEqualTo(note);
      assertThat(session.getMetadata().getNodes()).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void should_describe_columns_and_fail_as_the_node_does(int version) throws IOException {
    try (RawClient direct = RawClient.ready(SharedNode.address(), version);
        RawClient proxied = connect(proxy, version)) {
      direct.ask("USE " + keyspace);
      String select = "SELECT pay, note, level, toDate(now()), (duration) 1d FROM %s WHERE id = ?";
      Prepared expected = (Prepared) direct.ask(new Prepare(select.formatted("plain")));
      Prepared actual = (Prepared) proxied.ask(new Prepare(select.formatted("staff")));

      assertThat(actual.resultMetadata.columnSpecs)
          .extracting(spec -> spec.type)
          .isEqualTo(expected.resultMetadata.columnSpecs.stream().map(spec -> spec.type).toList());
      assertThat(actual.variablesMetadata.pkIndices)
          .isEqualTo(expected.variablesMetadata.pkIndices);
      QueryOptions three =
          new QueryOptions(
              ProtocolConstants.ConsistencyLevel.THREE,
              List.of(),
              Map.of(),
              false,
              -1,
              null,
              ProtocolConstants.ConsistencyLevel.SERIAL,
              1,
              null,
              QueryOptions.NO_NOW_IN_SECONDS);
      for (Query wrong :
          List.of(
              new Query("SELECT pay FROM staff WHERE id = 1", three),
              new Query("SELECT pay FROM plain WHERE id = 1", three),
              new Query("CREATE TABLE plain" + COLUMNS),
              new Query("USE missing"),
              new Query("SELECT missing FROM plain"),
              new Query("CREATE KEYSPACE bad WITH replication = {'class': 'None'}"))) {
        assertThat(proxied.ask(wrong))
            .isInstanceOf(Error.class)
            .usingRecursiveComparison()
            .isEqualTo(direct.ask(wrong));
      }
    }
  }

  @Test
  void should_refuse_with_an_invalid_query_error_and_go_on() throws IOException {
    Message refusal = client.ask("UPDATE staff SET pay = pay + 77123 WHERE id = 1");

    assertThat(codeOf(refusal)).isEqualTo(ErrorCode.INVALID);
    assertThat(((Error) refusal).message).contains("staff.pay").doesNotContain("77123");
    assertThat(codeOf(client.ask("SELECT pay FROM staff WHERE"))).isEqualTo(ErrorCode.SYNTAX_ERROR);
    assertThat(
            codeOf(
                client.ask(
                    new Query("INSERT INTO staff (id, pay) VALUES (1, ?)", values(number(1))))))
        .isEqualTo(ErrorCode.INVALID);
    assertThat(
            codeOf(
                client.ask(
                    new Execute(client.prepare("SELECT pay FROM staff WHERE id = ?"), values()))))
        .isEqualTo(ErrorCode.INVALID);
    assertThat(rows("SELECT pay FROM staff WHERE id = -1")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"staff", "plain"})
  void should_tell_null_from_unset_by_position_and_by_name(String table) throws IOException {
    String update = "UPDATE " + table + " SET pay = :pay, note = :note WHERE id = :id";
    byte[] id = client.prepare(update);
    Map<String, ByteBuffer> named =
        new HashMap<>(Map.of("id", number(2), "pay", ProtocolConstants.UNSET_VALUE));
    named.put("note", null);
    for (QueryOptions given :
        List.of(
            values(ProtocolConstants.UNSET_VALUE, null, number(2)),
            options(List.of(), named, -1, null))) {
      for (Message request : List.of(new Query(update, given), new Execute(id, given))) {
        run("INSERT INTO " + table + " (id, pay, note) VALUES (2, 7, 'old')");
        assertThat(client.ask(request)).isNotInstanceOf(Error.class);
        assertThat(rows("SELECT pay, note FROM " + table + " WHERE id = 2"))
            .containsExactly("7,NULL");
      }
    }
  }

  @Test
  void should_run_a_mixed_batch_with_its_timestamp() throws IOException {
    List<Object> statements =
        List.of(
            client.prepare("INSERT INTO staff (id, pay) VALUES (3, ?)"),
            client.prepare("INSERT INTO plain (id, pay) VALUES (3, ?)"),
            "INSERT INTO staff (id, pay) VALUES (4, ?)");
    // Makes the node forget what it has prepared for that table, and the proxy prepare it again.
    SharedNode.session().execute("ALTER TABLE " + keyspace + ".plain WITH gc_grace_seconds = 5000");
    Message answer =
        client.ask(
            new Batch(
                ProtocolConstants.BatchType.LOGGED,
                statements,
                Collections.nCopies(3, List.of(number(9L))),
                ProtocolConstants.ConsistencyLevel.QUORUM,
                ProtocolConstants.ConsistencyLevel.SERIAL,
                1234,
                null,
                QueryOptions.NO_NOW_IN_SECONDS));

    assertThat(answer).isNotInstanceOf(Error.class);
    assertThat(rows("SELECT pay, writetime(pay) FROM staff WHERE id IN (3, 4)"))
        .containsExactly("9,1234", "9,1234");
    assertThat(rows("SELECT pay, writetime(pay) FROM plain WHERE id = 3"))
        .containsExactly("9,1234");
  }

  @ParameterizedTest
  @ValueSource(strings = {"staff", "plain"})
  void should_pass_on_warnings_and_traces(String table) {
    try (CqlSession session = proxy.driver().withKeyspace(keyspace).build()) {
      ExecutionInfo info =
          session
              .execute(
                  SimpleStatement.newInstance("SELECT sum(pay) FROM " + table).setTracing(true))
              .getExecutionInfo();

      assertThat(info.getWarnings())
          .containsExactly("Aggregation query used without partition key");
      await()
          .ignoreExceptions()
          .untilAsserted(() -> assertThat(info.getQueryTrace().getEvents()).isNotEmpty());
    }
  }

  @Test
  void should_keep_each_connections_keyspace() throws IOException {
    String other = "Other" + keyspace;
    run(
        "CREATE KEYSPACE \""
            + other
            + "\" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    try (RawClient second = connect(proxy, 4)) {
      byte[] before = second.prepare("SELECT pay FROM plain WHERE id = 5");
      byte[] qualified = second.prepare("SELECT pay FROM " + keyspace + ".plain");
      assertThat(((SetKeyspace) second.ask("/* a comment */ uSe \"" + other + "\";")).keyspace)
          .isEqualTo(other);
      second.ask("CREATE TABLE plain" + COLUMNS);
      second.ask("INSERT INTO plain (id, pay) VALUES (5, 2)");
      run("INSERT INTO plain (id, pay) VALUES (5, 1)");

      assertThat(rows("SELECT pay FROM plain WHERE id = 5")).containsExactly("1");
      assertThat(rowsOf(second.ask("SELECT pay FROM plain WHERE id = 5"))).containsExactly("2");
      assertThat(rowsOf(second.ask("DESCRIBE TABLES"))).singleElement().asString().contains(other);
      assertThat(rowsOf(second.ask(new Execute(before, values())))).containsExactly("1");
      assertThat(second.prepare("SELECT pay FROM plain WHERE id = 5")).isNotEqualTo(before);
      assertThat(second.prepare("SELECT pay FROM " + keyspace + ".plain")).isEqualTo(qualified);

      second.ask(new Execute(second.prepare("USE " + keyspace.toUpperCase(Locale.ROOT)), values()));
      assertThat(rowsOf(second.ask("SELECT pay FROM plain WHERE id = 5"))).containsExactly("1");
    } finally {
      run("DROP KEYSPACE \"" + other + "\"");
    }
  }

  @Test
  void should_follow_a_table_that_changes_under_a_prepared_statement() throws IOException {
    run(
        "CREATE TABLE changing (id int PRIMARY KEY, pay bigint)",
        "INSERT INTO changing (id, pay) VALUES (1, 40)");
    try (CqlSession session = proxy.driver().withKeyspace(keyspace).build()) {
      PreparedStatement select = session.prepare("SELECT * FROM changing");
      assertThat(session.execute(select.bind()).one().getLong("pay")).isEqualTo(40);

      run("ALTER TABLE changing ADD age int", "UPDATE changing SET age = 3 WHERE id = 1");

      assertThat(session.execute(select.bind()).one().getFormattedContents())
          .isEqualTo("[id:1, age:3, pay:40]");
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          session
                              .getMetadata()
                              .getKeyspace(keyspace)
                              .orElseThrow()
                              .getTable("changing")
                              .orElseThrow()
                              .describe(false))
                      .contains("\"age\" int", "\"pay\" bigint")
                      .doesNotContain("blindsum-record"));
    }
  }

  /** The engine ends a page at four megabytes, but a client need not ask for a second. */
  @Test
  void should_give_as_many_rows_as_were_asked_for() throws IOException {
    run("CREATE TABLE large (k int, id int, note text, PRIMARY KEY (k, id))");
    byte[] insert = client.prepare("INSERT INTO large (k, id, note) VALUES (?, ?, ?)");
    for (int id = 0; id < 120; id++) {
      client.ask(new Execute(insert, values(number(id % 2), number(id), text("x".repeat(80_000)))));
    }

    assertThat(rows("SELECT note FROM large").size()).isEqualTo(120);
    assertThat(rows("SELECT note FROM large WHERE note > 'a' ALLOW FILTERING").size())
        .isEqualTo(120);
    assertThat(rows("SELECT id, note FROM large WHERE k IN (0, 1) ORDER BY id DESC"))
        .hasSize(120)
        .first()
        .asString()
        .startsWith("119,");
    Rows first =
        (Rows)
            client.ask(
                new Query("SELECT id, note FROM large", options(List.of(), Map.of(), 100, null)));
    Rows second =
        (Rows)
            client.ask(
                new Query(
                    "SELECT id, note FROM large",
                    options(List.of(), Map.of(), 100, first.getMetadata().pagingState)));
    assertThat(List.of(first.getData().size(), second.getData().size())).containsExactly(100, 20);
    assertThat(Stream.concat(rowsOf(first).stream(), rowsOf(second).stream()).distinct().count())
        .isEqualTo(120);
  }

  @Test
  void should_take_another_proxys_ids_and_paging_states() throws Exception {
    run(
        "INSERT INTO staff (id, pay) VALUES (10, 901)",
        "INSERT INTO staff (id, pay) VALUES (11, 902)");
    String select = "SELECT pay FROM staff WHERE id IN (10, 11) AND pay > 900 ALLOW FILTERING";
    byte[] id = client.prepare(select);
    Rows first = (Rows) client.ask(new Execute(id, options(List.of(), Map.of(), 1, null)));
    Execute next =
        new Execute(id, options(List.of(), Map.of(), 1, first.getMetadata().pagingState));

    try (RunningProxy second = start();
        RawClient moved = connect(second, 4)) {
      assertThat(((Unprepared) moved.ask(next)).id).isEqualTo(id);
      assertThat(moved.prepare(select)).isEqualTo(id);
      assertThat(rowsOf(first)).containsExactly("901");
      assertThat(rowsOf(moved.ask(next))).containsExactly("902");
      assertThat(rowsOf(moved.ask("SELECT host_id, tokens FROM system.local")))
          .isEqualTo(rows("SELECT host_id, tokens FROM system.local"));
    }
  }

  @Test
  void should_let_a_driver_survive_a_restart() throws Exception {
    RunningProxy first = start();
    try (CqlSession session = first.driver().withKeyspace(keyspace).build()) {
      PreparedStatement select = session.prepare("SELECT pay FROM staff WHERE id = ?");
      session.execute("INSERT INTO staff (id, pay) VALUES (12, 31)");
      first.close();
      try (RunningProxy second =
          RunningProxy.start(
              workspace,
              SharedNode.address(),
              "--allow-anonymous",
              "--listen=127.0.0.1:" + first.address().getPort())) {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptionsInstanceOf(AllNodesFailedException.class)
            .untilAsserted(
                () -> assertThat(session.execute(select.bind(12)).one().getLong(0)).isEqualTo(31));
        assertThat(second.metric("requests_total")).isPositive();
      }
    }
  }

  @Test
  void should_send_no_plaintext_of_statements_that_run_or_fail() throws Exception {
    try (Recorder wire = new Recorder();
        RunningProxy recorded = RunningProxy.start(workspace, wire.address());
        RawClient watched = connect(recorded, 4);
        LogCapture log = new LogCapture()) {
      for (String text :
          List.of(
              "INSERT INTO staff (id, note) VALUES (13, 'Secret')",
              "INSERT INTO staff JSON '{\"id\": 13, \"note\": \"Secret\"}'",
              "INSERT INTO staff (id, note) VALUES (13, 'Secret'",
              "DESCRIBE staff; UPDATE staff SET note = 'Secret' WHERE id = 13",
              "USE x; UPDATE staff SET note = 'Secret' WHERE id = 13",
              "SELECT key FROM system.local; UPDATE staff SET note = 'Secret' WHERE id = 13",
              "SELECT id FROM staff WHERE note = 'Secret' ALLOW FILTERING",
              "UPDATE staff SET pay = 'Secret' WHERE id = 13",
              "UPDATE staff SET pay = 1 WHERE id = 13 IF note = 'Secret'")) {
        watched.ask(text);
        if (watched.ask(new Prepare(text)) instanceof Prepared prepared) {
          watched.ask(new Execute(prepared.preparedQueryId, values()));
        }
        watched.ask(
            new Batch(
                (byte) 0,
                List.of(text, "UPDATE staff SET note = ? WHERE id = 13"),
                List.of(List.of(), List.of(text("Secret"))),
                1,
                8,
                QueryOptions.NO_DEFAULT_TIMESTAMP,
                null,
                QueryOptions.NO_NOW_IN_SECONDS));
      }
      watched.ask("INSERT INTO plain (id, note) VALUES (13, 'Public')");

      assertThat(rowsOf(watched.ask("SELECT note FROM staff WHERE id = 13")))
          .containsExactly("'Secret'");
      assertThat(wire.traffic()).contains("Public").doesNotContain("Secret");
      assertThat(log.text() + recorded.output())
          .doesNotContain("Secret", HexFormat.of().formatHex("Secret".getBytes(UTF_8)));
    }
  }

  @Test
  void should_not_give_a_later_run_the_rows_that_an_earlier_one_left() throws IOException {
    run(
        "INSERT INTO staff (id, pay) VALUES (20, 901)",
        "INSERT INTO staff (id, pay) VALUES (21, 902)");
    String select = "SELECT pay FROM staff WHERE id IN (20, 21) AND pay > 900 ALLOW FILTERING";
    Query first = new Query(select, options(List.of(), Map.of(), 1, null));
    client.ask(first);
    run("UPDATE staff SET pay = 903 WHERE id = 21");

    try (RawClient other = connect(proxy, 4)) {
      ByteBuffer state = ((Rows) other.ask(first)).getMetadata().pagingState;
      assertThat(rowsOf(client.ask(new Query(select, options(List.of(), Map.of(), 1, state)))))
          .containsExactly("903");
    }
  }

  @Test
  void should_copy_a_conditional_write_to_the_new_table_of_a_migration() throws IOException {
    SharedNode.session()
        .execute("CREATE TABLE " + keyspace + ".moving (id int PRIMARY KEY, pay bigint)");
    workspace.run("migrate", "--table=" + keyspace + ".moving").succeeded();
    run("INSERT INTO moving (id, pay) VALUES (1, 40)");

    assertThat(rows("INSERT INTO moving (id, pay) VALUES (2, 2) IF NOT EXISTS"))
        .containsExactly("true");
    assertThat(
            SharedNode.session()
                .execute("SELECT count(pay) FROM " + keyspace + ".moving_v2")
                .one()
                .getLong(0))
        .isEqualTo(2);

    DriverConfigLoader pinned =
        SharedNode.driverSettings().withString(DefaultDriverOption.PROTOCOL_VERSION, "V4").build();
    try (CqlSession session =
        EncryptedSession.wrap(
            SharedNode.configure(CqlSession.builder())
                .withConfigLoader(pinned)
                .withKeyspace(keyspace)
                .build(),
            workspace.config())) {
      assertThatThrownBy(
              () -> session.execute("INSERT INTO moving (id, pay) VALUES (3, 2) IF NOT EXISTS"))
          .isInstanceOf(RefusedStatementException.class)
          .hasMessageContaining("version 5");
    }
    assertThat(rows("SELECT pay FROM moving WHERE id = 3")).isEmpty();
  }

  @Test
  void should_run_qualified_statements_after_its_keyspace_was_dropped() throws IOException {
    String dropped = SharedNode.newKeyspace();
    run("USE " + dropped);
    SharedNode.session().execute("DROP KEYSPACE " + dropped);

    assertThat(rows("SELECT pay FROM " + keyspace + ".plain WHERE id = -1")).isEmpty();
    assertThat(codeOf(client.ask("SELECT pay FROM plain"))).isEqualTo(ErrorCode.INVALID);
  }

  @Test
  void should_send_columns_that_were_not_asked_for_since_they_may_have_changed()
      throws IOException {
    QueryOptions skipping =
        new QueryOptions(
            ProtocolConstants.ConsistencyLevel.ONE,
            List.of(),
            Map.of(),
            true,
            1,
            null,
            ProtocolConstants.ConsistencyLevel.SERIAL,
            1,
            null,
            QueryOptions.NO_NOW_IN_SECONDS);
    for (String table : List.of("staff", "plain")) {
      Rows rows =
          (Rows) client.ask(new Execute(client.prepare("SELECT * FROM " + table), skipping));

      assertThat(rows.getMetadata().columnSpecs)
          .extracting(spec -> spec.name)
          .containsExactly("id", "level", "note", "pay");
    }
  }
}
