package io.blindsum.maintenance;

import static io.blindsum.maintenance.Wire.NUMBER;
import static io.blindsum.maintenance.Wire.WORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.RefusedStatementException;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each kind of statement under dual-write from an encrypted table. Both tables must stay like a
 * plain twin. The new one moves a key column to another version, encrypts one more column, adds
 * equality to one and drops it from another.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DualWriteIT {
  private static final String COLUMNS =
      " (p text, c int, s bigint static, n bigint, word text, price varint, email text, l list<int>,"
          + " made timeuuid, seen timestamp, PRIMARY KEY (p, c))";
  private static final String BEFORE =
      "stored-as = t1, p { type = text, equality = true }, s.type = bigint, n.type = bigint,"
          + " word.type = text, made.type = timeuuid, price { type = varint, equality = true }";
  private static final String AFTER =
      BEFORE
          + ", stored-as = t2, p.key-version = 2, word.equality = true, email.type = text,"
          + " price.equality = false";

  private final Jobs jobs = new Jobs();
  private Wire wire;
  private CqlSession dual;
  private CqlSession cutOver;
  private CqlSession rolledBack;

  @BeforeAll
  void startMigration() throws IOException {
    wire = new Wire();
    jobs.rotate();
    jobs.protect(BEFORE);
    rolledBack = jobs.application();
    jobs.run(rolledBack, "CREATE TABLE $t" + COLUMNS);
    jobs.plain("CREATE TABLE $twin" + COLUMNS);
    jobs.protect(AFTER + ", migration = dual-write, migrate-from { " + BEFORE + " }");
    jobs.createNewTable();
    dual = jobs.application(wire.connect());
    jobs.protect(AFTER);
    cutOver = jobs.application();
    jobs.protect(AFTER + ", migration = dual-write, migrate-from { " + BEFORE + " }");
  }

  @AfterEach
  void assertNothingLeaked() {
    assertThat(wire.saw(".t2")).isTrue();
    assertThat(wire.leaks()).isEmpty();
  }

  @AfterAll
  void closeSessions() throws IOException {
    jobs.close();
    wire.close();
  }

  @Test
  void should_repeat_unconditional_writes(@TempDir Path directory) {
    run(
        "INSERT INTO $t (p, c, s, n, word, price, email, l) VALUES ('@a', 1, #, #, '@', 15, 'e', [1])",
        "INSERT INTO $t (p, c) VALUES ('@a', 2) USING TTL 50000",
        "INSERT INTO $t (p, s) VALUES ('@b', #)",
        "INSERT INTO $t JSON '{\"p\": \"@a\", \"c\": 3, \"n\": #, \"word\": \"@j\", \"email\": \"j\"}'",
        "UPDATE $t USING TTL 60000 SET n = #, l = l + [2] WHERE p = '@a' AND c = 1",
        "UPDATE $t SET n = #, email = 'i' WHERE p IN ('@a', '@b', '@c') AND c IN (4, 5, 6)",
        "UPDATE $t SET s = # WHERE p IN ('@c', '@d')",
        "UPDATE $t SET n = # WHERE p = '@a' AND c = 3 + 4",
        "UPDATE $t SET n = # WHERE p IN () AND c = 1",
        "UPDATE $t USING TIMESTAMP 5 SET word = '@late' WHERE p = '@a' AND c = 1",
        "BEGIN BATCH UPDATE $t SET n = # WHERE p IN ('@e', '@f') AND c = 1;"
            + " DELETE n FROM $t WHERE p = '@a' AND c = 4; APPLY BATCH",
        "DELETE FROM $t WHERE p = '@b' AND c > 4",
        "DELETE FROM $t WHERE p IN ('@c', '@e') AND c IN (1, 4)",
        "DELETE s FROM $t WHERE p = '@c'",
        "DELETE FROM $t WHERE p = '@f'");

    assertThat(jobs.migrate(directory, Duration.ZERO).problems()).isZero();
    assertAllAlike("a copy");
  }

  @Test
  void should_repeat_prepared_statements_and_batches_of_them() {
    String insert = "INSERT INTO $t (p, c, n, word, email) VALUES (?, ?, ?, ?, ?)";
    String update = "UPDATE $t SET n = :n, word = :word WHERE p IN :keys AND c = 1";
    List<String> keys = List.of(WORD + "g", WORD + "h");
    run((on, table) -> prepare(on, table, insert).bind(WORD + "g", 1, NUMBER, WORD, "e"));
    run((on, table) -> prepare(on, table, insert).bind(WORD + "g", 1, NUMBER + 1));
    run((on, table) -> prepare(on, table, update).bind(NUMBER + 2, WORD + 2, keys));
    run(
        (on, table) ->
            prepare(on, table, "BEGIN BATCH " + update + "; APPLY BATCH")
                .bind()
                .setLong("n", NUMBER + 3)
                .setList("keys", keys, String.class));
    run(
        (on, table) ->
            BatchStatement.newInstance(
                BatchType.LOGGED,
                prepare(on, table, update).bind(NUMBER + 4, null, keys),
                prepare(on, table, "INSERT INTO $t JSON ?")
                    .bind(fill("{\"p\": \"@i\", \"c\": 1, \"s\": #}", table)),
                simple("UPDATE $t SET word = '@' WHERE p = '@g' AND c = 2", table)));
    run(
        (on, table) ->
            BatchStatement.newInstance(
                BatchType.LOGGED,
                prepare(on, table, insert).bind(WORD + "g", 3, NUMBER, WORD, "e"),
                prepare(on, table, "UPDATE $t SET n = ? WHERE p = ? AND c = 1 IF n > ?")
                    .bind(NUMBER + 5, WORD + "g", NUMBER)));
  }

  @Test
  void should_copy_the_rows_of_conditional_writes() {
    String row = " WHERE p = '@k' AND c = 1 IF ";
    run(
        "INSERT INTO $t (p, c, s, n, word, price, email) VALUES ('@k', 1, #, #, '@', 25, 'e') IF NOT EXISTS",
        "INSERT INTO $t (p, c, n) VALUES ('@k', 1, 0) IF NOT EXISTS",
        "INSERT INTO $t JSON '{\"p\": \"@k\", \"c\": 2, \"n\": #}' IF NOT EXISTS USING TTL 50000",
        "UPDATE $t SET word = '@1'" + row + "n = #",
        "UPDATE $t SET word = '@2'" + row + "n < #",
        "UPDATE $t SET n = 1" + row + "word = '@1' AND email = 'e' AND price = 25",
        "UPDATE $t SET n = 2" + row + "word IN ('@', '@2')",
        "UPDATE $t SET email = 'f'" + row + "email = 'e'",
        "UPDATE $t SET s = 3 WHERE p = '@k' IF s >= #",
        "BEGIN BATCH UPDATE $t SET n = #"
            + row
            + "n = 1; DELETE FROM $t WHERE p = '@k' AND c = 2; APPLY BATCH",
        "DELETE word FROM $t" + row + "word != null",
        "DELETE FROM $t" + row + "n = #");
  }

  @Test
  void should_catch_up_when_a_condition_on_a_cell_fails_on_its_retry() {
    String update = "UPDATE $t SET n = # WHERE p = '@m' AND c = 1 IF n = 1";
    run("INSERT INTO $t (p, c, n) VALUES ('@m', 1, 1) IF NOT EXISTS");
    rolledBack.execute(simple(update, "t")); // As if the first call had timed out.
    SharedNode.session().execute(simple(update, "twin"));

    run(update);
  }

  @Test
  void should_give_both_tables_one_generated_value_and_keep_it_encrypted() {
    for (String write :
        List.of(
            "INSERT INTO $t (p, c, made, seen) VALUES ('@n', 1, now(), currentTimestamp())",
            "UPDATE $t SET made = now(), seen = 'now' WHERE p = '@n' AND c IN (1, 2)")) {
      dual.execute(simple(write, "t"));

      String select = fill("SELECT made, seen, writetime(made) FROM $t WHERE p = '@n'", "t");
      List<List<Object>> old = jobs.rows(rolledBack, select);
      assertThat(old.get(0)).doesNotContainNull();
      assertThat(jobs.rows(cutOver, select)).isEqualTo(old);
    }
    run("DELETE FROM $t WHERE p = '@n'");
  }

  @Test
  void should_read_and_describe_the_old_table_as_its_own_policy_did() {
    run("INSERT INTO $t (p, c, n, word, price, email) VALUES ('@r', 1, #, '@r', 75, 'r')");
    cutOver.execute(simple("DELETE FROM $t WHERE p = '@r'", "t"));

    for (String query :
        List.of(
            "SELECT * FROM $t WHERE p = '@r'",
            "SELECT JSON n, word FROM $t WHERE p = '@r'",
            "SELECT p FROM $t WHERE word = '@r' AND price = 75 AND email = 'r' ALLOW FILTERING",
            "SELECT sum(n), max(word) FROM $t")) {
      assertThat(jobs.rows(dual, fill(query, "t")))
          .isNotEmpty()
          .isEqualTo(jobs.rows(SharedNode.session(), fill(query, "twin")));
    }
    KeyspaceMetadata keyspace = dual.getMetadata().getKeyspace(jobs.keyspace).orElseThrow();
    assertThat(keyspace.getTable("t1")).isEmpty();
    assertThat(keyspace.getTable("t").orElseThrow().getColumn("n").orElseThrow().getType())
        .isEqualTo(DataTypes.BIGINT);
    run("DELETE FROM $t WHERE p = '@r'");
  }

  @Test
  void should_refuse_a_value_that_only_the_old_table_could_hold() {
    for (String end : List.of("", " IF n = null")) {
      String update =
          "UPDATE $t SET price = " + "9".repeat(100) + " WHERE p = '@x' AND c = 1" + end;
      assertThatThrownBy(() -> dual.execute(simple(update, "t")))
          .isInstanceOf(RefusedStatementException.class)
          .hasMessageContaining("t.price");
    }
    run("INSERT INTO $t (p, c) VALUES ('@x', 2)");
  }

  private void run(String... writes) {
    for (String write : writes) {
      run((on, table) -> simple(write, table));
    }
  }

  /** Runs a statement on the table and on its twin. Their answers must agree too. */
  private void run(BiFunction<CqlSession, String, Statement<?>> write) {
    int now = Jobs.now();
    CqlSession plain = SharedNode.session();
    Statement<?> statement = write.apply(dual, "t").setNowInSeconds(now);
    String name = statement instanceof SimpleStatement text ? text.getQuery() : "a bound write";
    assertThat(dual.execute(statement).map(Jobs::values).all())
        .as(name)
        .isEqualTo(
            plain.execute(write.apply(plain, "twin").setNowInSeconds(now)).map(Jobs::values).all());
    assertAllAlike(name);
  }

  private void assertAllAlike(String after) {
    String select = "SELECT p, c, s, n, word, price, email, l, ttl(n) FROM ";
    for (int now : List.of(Jobs.now(), Jobs.now() + 55_000)) {
      List<List<Object>> expected = jobs.rows(SharedNode.session(), select + "$twin", now);
      for (CqlSession session : List.of(rolledBack, cutOver)) {
        assertThat(jobs.rows(session, select + "$t", now))
            .as(after)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
    String times = "SELECT p, c, writetime(s), writetime(n), writetime(email) FROM $t";
    assertThat(jobs.rows(cutOver, times))
        .as(after)
        .containsExactlyInAnyOrderElementsOf(jobs.rows(rolledBack, times));
  }

  private PreparedStatement prepare(CqlSession session, String table, String cql) {
    return session.prepare(fill(cql, table));
  }

  private SimpleStatement simple(String cql, String table) {
    return SimpleStatement.newInstance(fill(cql, table));
  }

  /** Puts in the table for {@code $t}, a secret word for {@code @} and a number for {@code #}. */
  private String fill(String cql, String table) {
    return cql.replace("$t", jobs.keyspace + "." + table)
        .replace("@", WORD)
        .replace("#", String.valueOf(NUMBER));
  }
}
