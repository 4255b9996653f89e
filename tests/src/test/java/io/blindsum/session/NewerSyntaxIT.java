package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import io.blindsum.EncryptedSession;
import io.blindsum.policy.Policy;
import io.blindsum.testing.LogCapture;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Syntax that Cassandra 5 lacks. The node rejects all of it, so what counts is whether a statement
 * reaches the wire.
 */
class NewerSyntaxIT {
  private static final String WORD = "MarkedSecretWord";

  /** The table is {@code @t}, and {@code @w} a value for it. */
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT * FROM @t WHERE note NOT IN (@w, 'b') ALLOW FILTERING",
          "SELECT * FROM @t WHERE note NOT CONTAINS @w",
          "SELECT id FROM @t WHERE note BETWEEN 'a' AND @w",
          "SELECT * FROM @t WHERE note = @w BYPASS CACHE",
          "INSERT INTO @t (id, note) VALUES (1, @w) USING TIMEOUT 5s",
          "UPDATE @t USING TIMEOUT 5s SET note = @w WHERE id = 1",
          "DELETE FROM @t USING TIMEOUT 5s WHERE id = 1 IF note = @w",
          "BEGIN BATCH USING TIMEOUT 5s INSERT INTO notice (id, note) VALUES (1, 'a'); UPDATE @t SET note = @w WHERE id = 1; APPLY BATCH",
          "BEGIN TRANSACTION LET r = (SELECT * FROM notice WHERE id = 1); IF r.id = 1 THEN INSERT INTO @t (id, note) VALUES (1, @w); END IF COMMIT TRANSACTION");

  private static Shop shop;
  private static Recorder recorder;
  private static EncryptedSession session;

  @BeforeAll
  static void connect() throws IOException {
    shop =
        new Shop(
            """
            plain-tables = ["*"]
            tables."KS.vault" { note { type = text }, home { type = "frozen<address>" } }
            tables."KS.recorded" { note { type = text } }
            tables."KS.sampled" { note { type = text } }
            """,
            "CREATE TYPE address (street text)",
            "CREATE TYPE unused (street text)",
            "CREATE TABLE notice (id int PRIMARY KEY, note text)",
            "CREATE TABLE files (id int PRIMARY KEY, data blob)",
            "CREATE TABLE vault (id int PRIMARY KEY, note text, home frozen<address>)",
            "CREATE TABLE recorded (id int PRIMARY KEY, note text)",
            "CREATE TABLE sampled (id int PRIMARY KEY, note text)",
            "INSERT INTO sampled (id, note) VALUES (1, 'a')");
    shop.raw("ALTER TABLE KS.sampled WITH comment = ''");
    shop.raw(
        "CREATE MATERIALIZED VIEW KS.by_note AS SELECT * FROM KS.vault WHERE id IS NOT NULL PRIMARY KEY (id)");
    recorder = new Recorder();
    // This client's policy lacks two of the encrypted tables.
    session =
        EncryptedSession.wrap(
            CqlSession.builder()
                .addContactPoint(recorder.address())
                .withConfigLoader(shop.settings().build())
                .build(),
            Policy.parse(
                """
                blindsum {
                  plain-tables = ["*"]
                  tables."*.vault" { note { type = text }, home { type = "frozen<address>" } }
                }
                """),
            shop.keyring);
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

  @ParameterizedTest
  @FieldSource("STATEMENTS")
  void should_let_the_server_judge_a_statement_on_a_plain_table(String template) {
    String cql = text(template, "notice");

    for (Runnable call : calls(cql)) {
      recorder.forget();
      assertThat(failure(call))
          .isInstanceOf(SyntaxError.class)
          .hasMessageNotContaining("Nothing was sent");
      assertThat(recorder.traffic()).contains(cql);
    }
  }

  @ParameterizedTest
  @FieldSource("STATEMENTS")
  void should_send_nothing_for_a_table_that_is_or_might_be_protected(String template) {
    for (String table :
        List.of(
            "vault",
            "VAULT",
            shop.keyspace + ".\"vault\"",
            "by_note",
            "vaults",
            "recorded",
            "sampled")) {
      for (Runnable call : calls(text(template, table))) {
        assertThat(LogCapture.stackTrace(failure(call))).as(table).doesNotContain(WORD);
      }
    }

    assertThat(recorder.traffic()).doesNotContain(WORD);
  }

  @Test
  void should_go_by_the_keyspace_of_the_statement() {
    try (Shop other =
        new Shop(
            "tables.\"KS.notice\" { note { type = text } }",
            "CREATE TABLE notice (id int PRIMARY KEY, note text)")) {
      SimpleStatement statement = SimpleStatement.newInstance(text(STATEMENTS.get(4), "notice"));

      assertThat(failure(() -> session.execute(statement.setKeyspace(other.keyspace))))
          .hasMessageContaining("record");
      assertThat(recorder.traffic()).doesNotContain(WORD);
    }
  }

  @Test
  void should_let_only_bytes_reach_a_blob() {
    String insert = "INSERT INTO files (id, data) VALUES (?, ?) USING TIMEOUT 5s";

    assertThat(failure(() -> session.execute(insert, 1, WORD))).hasMessageContaining("only bytes");
    assertThat(recorder.traffic()).doesNotContain(insert);
    failure(() -> session.execute(insert, 1, ByteBuffer.allocate(1)));
    assertThat(recorder.traffic()).contains(insert);
  }

  @Test
  void should_keep_back_a_change_to_the_type_of_an_encrypted_column() {
    failure(() -> session.execute("DROP TYPE IF EXISTS address CASCADE"));
    failure(() -> session.execute("DROP TYPE IF EXISTS unused CASCADE"));

    assertThat(recorder.traffic()).contains("unused CASCADE").doesNotContain("address CASCADE");
  }

  @Test
  void should_pass_such_syntax_on_in_the_query_command(@TempDir Path directory) {
    Workspace workspace = Workspace.create(directory);
    workspace.configure("blindsum.plain-tables = [\"*.notice\"]");
    String transaction = STATEMENTS.get(8).replace("notice", "@t");

    assertThat(workspace.run("query", text(transaction, shop.keyspace + ".notice")).failure())
        .contains("TRANSACTION")
        .doesNotContain("Nothing was sent");
    assertThat(workspace.run("query", text(transaction, shop.keyspace + ".vault")).failure())
        .doesNotContain(WORD);
  }

  /** The plain table's name is kept out of the slips, since with it a mark may rightly be sent. */
  @Test
  @Timeout(600)
  void should_hide_the_values_of_mistyped_statements() {
    List<String> statements = STATEMENTS.stream().map(cql -> text(cql, "vault")).toList();
    Mutator mutator =
        new Mutator(
            new Random(5),
            statements.stream()
                .map(cql -> cql.replace("notice", "vault").replace("'" + WORD + "'", "'c'"))
                .toList());
    for (int i = 0; i < 5000; i++) {
      String mutant = mutator.mutate(statements.get(i % statements.size()));
      try {
        session.execute(mutant);
      } catch (DriverException e) {
        assertThat(LogCapture.stackTrace(e)).as(mutant).doesNotContainIgnoringCase(WORD);
      }
      assertThat(recorder.traffic()).as(mutant).doesNotContain(WORD);
      recorder.forget();
    }
  }

  private static List<Runnable> calls(String cql) {
    SimpleStatement statement = SimpleStatement.newInstance(cql);
    SimpleStatement sealed =
        SimpleStatement.newInstance("INSERT INTO vault (id, note) VALUES (1, 'a')");
    return List.of(
        () -> session.execute(statement),
        () -> session.prepare(cql),
        () -> session.execute(BatchStatement.newInstance(BatchType.LOGGED, statement)),
        () -> session.execute(BatchStatement.newInstance(BatchType.LOGGED, sealed, statement)));
  }

  private static DriverException failure(Runnable call) {
    DriverException failure = catchThrowableOfType(DriverException.class, call::run);
    assertThat(failure).isNotNull();
    return failure;
  }

  private static String text(String template, String table) {
    return template.replace("@t", table).replace("@w", "'" + WORD + "'");
  }
}
