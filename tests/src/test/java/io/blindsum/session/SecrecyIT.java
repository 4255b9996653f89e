package io.blindsum.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.internal.core.type.codec.registry.CachingCodecRegistry;
import io.blindsum.EncryptedSession;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.testing.LogCapture;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Marked values go into every kind of statement, and must show on no wire, log or exception. */
class SecrecyIT {
  private static final String WORD = "MarkedSecretWord";
  private static final long NUMBER = 7_391_846_205_517_309_123L;

  /** Each mark as text, as protocol bytes, and as the hex in which logs show bytes. */
  private static final List<String> MARKS =
      List.of(
          WORD,
          WORD.toLowerCase(Locale.ROOT),
          HexFormat.of().formatHex(WORD.getBytes(UTF_8)),
          Long.toString(NUMBER),
          Long.toHexString(NUMBER),
          new String(ByteBuffer.allocate(8).putLong(NUMBER).array(), ISO_8859_1));

  private static Shop shop;
  private static Recorder recorder;
  private static EncryptedSession session;

  private final LogCapture logs = new LogCapture();
  private final StringBuilder shown = new StringBuilder();

  @BeforeAll
  static void connect() throws IOException {
    shop =
        new Shop(
            """
            plain-tables = ["KS.notice"]
            tables."KS.vault" {
              id { type = text, equality = true }
              part { type = bigint, equality = true, unordered = true }
              salary { type = bigint }
              note { type = text }
              tags { type = "list<text>" }
              home { type = "frozen<address>" }
            }
            """,
            "CREATE TYPE address (street text)",
            "CREATE TABLE notice (id text PRIMARY KEY, n bigint)",
            """
            CREATE TABLE vault (id text, part bigint, salary bigint, note text, tags list<text>,
              home frozen<address>, PRIMARY KEY (id, part))
            """);
    recorder = new Recorder();
    session =
        shop.open(
            CqlSession.builder().addContactPoint(recorder.address()),
            shop.settings()
                .withStringList(
                    DefaultDriverOption.REQUEST_TRACKER_CLASSES, List.of("RequestLogger"))
                .withBoolean(DefaultDriverOption.REQUEST_LOGGER_SUCCESS_ENABLED, true)
                .withBoolean(DefaultDriverOption.REQUEST_LOGGER_ERROR_ENABLED, true)
                .withBoolean(DefaultDriverOption.REQUEST_LOGGER_VALUES, true)
                .withInt(DefaultDriverOption.REQUEST_LOGGER_MAX_QUERY_LENGTH, 10_000)
                .withInt(DefaultDriverOption.REQUEST_LOGGER_MAX_VALUE_LENGTH, 10_000));
  }

  @AfterAll
  static void disconnect() throws IOException {
    session.close();
    recorder.close();
    shop.close();
  }

  @BeforeEach
  void forgetEarlierTraffic() {
    recorder.forget();
  }

  /** The driver's codec registry traces each value that it is given, and the session says so. */
  @BeforeEach
  void muteCodecRegistry() {
    logs.setLevel(CachingCodecRegistry.class.getName(), Level.FINE);
  }

  @AfterEach
  void stopLogging() {
    logs.close();
  }

  @Test
  void should_be_able_to_see_marks_that_go_to_a_plain_table() {
    session.execute("INSERT INTO notice (id, n) VALUES (?, ?)", "Visible", 0x1122334455667788L);

    assertThat(recorder.traffic()).contains("Visible", "\u0011\"3DUfw\u0088");
    await().atMost(Duration.ofMinutes(1)).until(() -> logs.text().contains("'Visible'"));
  }

  @Test
  void should_hide_the_values_of_statements_that_run() {
    for (String template : Corpus.read("secret.cql")) {
      for (Query.Binding binding : Query.Binding.values()) {
        for (CallStyle style : CallStyle.values()) {
          style.run(session, query(template, binding).statement(session));
        }
      }
      session.execute(session.prepare(text(template)).bind());
      shown.append(session.explain(text(template)));
    }

    assertThat(recorder.traffic()).contains("vault");
    assertNothingLeaked();
  }

  @Test
  void should_hide_the_values_of_batches_and_bound_documents() {
    String insert = "INSERT INTO vault (id, part, note) VALUES (@w, @n, @w)";
    session.execute(
        BatchStatement.newInstance(
            BatchType.LOGGED,
            query(insert, Query.Binding.LITERALS).statement(session),
            query(insert, Query.Binding.POSITIONAL).statement(session),
            query(insert, Query.Binding.PREPARED).statement(session)));
    String document = "{\"id\": \"%s\", \"part\": %d, \"salary\": %<d}".formatted(WORD, NUMBER);
    session.execute("INSERT INTO vault JSON ? DEFAULT UNSET", document);
    session.execute(session.prepare("INSERT INTO vault JSON :j DEFAULT UNSET").bind(document));

    Row row = session.execute("SELECT * FROM vault WHERE id = ? AND part = ?", WORD, NUMBER).one();
    assertThat(row.getString("note")).isEqualTo(WORD);
    assertThat(row.getLong("salary")).isEqualTo(NUMBER);
    assertNothingLeaked();
  }

  @Test
  void should_hide_the_values_of_statements_that_fail() {
    session.execute(
        text("INSERT INTO vault (id, part, salary, note) VALUES ('failing', 1, @n, @w)"));
    for (String template : Corpus.read("refused.cql")) {
      for (CallStyle style : CallStyle.values()) {
        expectFailure(
            template, () -> style.run(session, SimpleStatement.newInstance(text(template))));
      }
      expectFailure(template, () -> session.execute(session.prepare(text(template)).bind()));
    }
    String update = "UPDATE vault SET salary = ? WHERE id = 'a' AND part = 1";
    expectFailure("wrong type", () -> session.execute(update, WORD));
    expectFailure("too many values", () -> session.execute(update, 1L, WORD));
    expectFailure(
        "unknown name",
        () -> session.execute(update.replace("?", ":salary"), Map.of("salery", NUMBER)));
    PreparedStatement foreign =
        SharedNode.session()
            .prepare(
                "UPDATE " + shop.keyspace + ".vault SET note = ? WHERE id = 0x01 AND part = 0x01");
    expectFailure("foreign", () -> session.execute(foreign.bind(UTF_8.encode(WORD))));

    assertNothingLeaked();
  }

  @Test
  void should_stop_a_plain_session_from_sending_what_was_bound_here() {
    BoundStatement bound = session.prepare("SELECT * FROM vault WHERE id = ?").bind(WORD);
    try (CqlSession plain =
        CqlSession.builder()
            .addContactPoint(recorder.address())
            .withConfigLoader(shop.settings().build())
            .build()) {
      expectFailure("bound", () -> plain.execute(bound));
      BoundStatement write =
          session.prepare("INSERT INTO vault (id, part) VALUES (?, ?)").bind(WORD, NUMBER);
      expectFailure(
          "batch", () -> plain.execute(BatchStatement.newInstance(BatchType.LOGGED, write)));
    }

    assertNothingLeaked();
  }

  @Test
  void should_warn_if_the_driver_is_set_to_trace_values() {
    logs.setLevel(CachingCodecRegistry.class.getName(), Level.ALL);

    shop.open(Shop.driver(), shop.settings()).close();

    assertThat(logs.text()).contains("logs each bound value before it is encrypted");
  }

  /** Every column of the table is encrypted, so no slip can rightly send a mark as a value. */
  @Test
  @Timeout(600)
  void should_hide_the_values_of_mistyped_statements() {
    List<String> statements =
        Corpus.read("secret.cql").stream().map(cql -> text(cql.replace("@n", "7"))).toList();
    Mutator mutator = new Mutator(new Random(3), statements);
    int ran = 0;
    for (int i = 0; i < 2000; i++) {
      String mutant = mutator.mutate(statements.get(i % statements.size()));
      try {
        session.execute(mutant);
        ran++;
      } catch (DriverException e) {
        assertThat(LogCapture.stackTrace(e)).as(mutant).doesNotContain(WORD, "StackOverflow");
      }
      assertThat(recorder.traffic()).as(mutant).doesNotContain(WORD);
      recorder.forget();
    }

    assertThat(ran).isGreaterThan(50);
    assertThat(logs.text()).doesNotContain(WORD);
  }

  @Test
  @Timeout(600)
  void should_refuse_statements_past_the_limits_and_run_those_within() {
    String update = "UPDATE vault SET note = %s WHERE id = 'a' AND part = 1";
    String word = "'" + WORD + "'";
    session.execute(update.formatted("(".repeat(60) + word + ")".repeat(60)));

    for (String value :
        List.of(
            "(".repeat(100_000) + word + ")".repeat(100_000),
            "[{".repeat(50_000) + word,
            "textAsBlob(".repeat(50_000) + word + ")".repeat(50_000),
            "(text)".repeat(50_000) + word,
            "'a' + ".repeat(100_000) + word,
            "[" + "1,".repeat(CqlParser.MAX_TOKENS / 2) + word + "]",
            " ".repeat(CqlParser.MAX_LENGTH) + word,
            "fromJson('" + "[".repeat(100_000) + WORD + "')")) {
      expectFailure("limit", () -> session.execute(update.formatted(value)));
    }
    assertThat(shown).doesNotContain("StackOverflow");
    assertNothingLeaked();
  }

  private void expectFailure(String what, Runnable action) {
    Throwable error = catchThrowable(action::run);
    assertThat(error).as(what).isInstanceOf(DriverException.class);
    shown.append(LogCapture.stackTrace(error));
    assertThat(shown).as(what).doesNotContain(MARKS.toArray(String[]::new));
  }

  private void assertNothingLeaked() {
    Map.of("wire", recorder.traffic(), "log", logs.text(), "messages", shown.toString())
        .forEach(
            (place, text) -> assertThat(MARKS.stream().filter(text::contains)).as(place).isEmpty());
  }

  private static String text(String template) {
    return template.replace("@w", "'" + WORD + "'").replace("@n", "" + NUMBER).replace("@W", WORD);
  }

  /** In a template, @w and @n are the marks as values, and @W is the word inside other text. */
  private static Query query(String template, Query.Binding binding) {
    Query query = new Query(binding);
    for (String piece : template.split("(?=@[wn])|(?<=@[wn])", -1)) {
      switch (piece) {
        case "@w" -> query.add(DataTypes.TEXT, UTF_8.encode(WORD));
        case "@n" -> query.add(DataTypes.BIGINT, RandomValues.encode(DataTypes.BIGINT, NUMBER));
        default -> query.add(text(piece));
      }
    }
    return query;
  }
}
