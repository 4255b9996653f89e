package io.blindsum.aggregate;

import static io.blindsum.aggregate.Ledger.BOTH_MODES;
import static io.blindsum.aggregate.Ledger.describe;
import static io.blindsum.aggregate.Ledger.in;
import static io.blindsum.policy.Aggregation.AUTO;
import static io.blindsum.policy.Aggregation.CLIENT;
import static io.blindsum.policy.Aggregation.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PagingState;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.SharedNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each query on an encrypted table and on a plain twin, whose answer is Cassandra's own. */
class TwinQueriesIT {
  private static final String COLUMNS =
      """
      s { type = int }, n { type = int }, big { type = bigint }, tiny { type = tinyint }
      price { type = decimal, scale = 2 }, ratio { type = double, scale = 2 }
      part { type = float, scale = 2 }, pin { type = int, scheme = none }
      tag { type = text, equality = true }
      """;

  private static CqlSession real;
  private static StrainedSession strained;
  private static EncryptedSession session;

  @BeforeAll
  static void load() {
    real = Ledger.connect();
    wrap();
    for (String table : List.of("facts", "facts_twin")) {
      session.execute(
          "CREATE TABLE "
              + table
              + " (p int, q int, c int, d int, s int STATIC, n int, big bigint, tiny tinyint,"
              + " price decimal, ratio double, part float, pin int, tag text, plain int,"
              + " cost decimal, PRIMARY KEY ((p, q), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC)");
      session.execute("CREATE INDEX ON " + table + " (tag)");
      fill(table);
    }
    session.execute(
        "CREATE FUNCTION either(a int, b int) RETURNS NULL ON NULL INPUT RETURNS int"
            + " LANGUAGE java AS 'return a ^ b;'");
    session.execute("CREATE AGGREGATE parity(int) SFUNC either STYPE int INITCOND 0");
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .until(
            () ->
                session.execute("SELECT c FROM facts WHERE tag = 't0'").one() != null
                    && session.execute("SELECT c FROM facts_twin WHERE tag = 't0'").one() != null);
  }

  /** Partition (0, 0) has 120 rows, half of them under c = 7. Forty others have up to four. */
  private static void fill(String table) {
    Random random = new Random(4);
    PreparedStatement insert =
        session.prepare(
            "INSERT INTO "
                + table
                + " (p, q, c, d, s, n, big, tiny, price, ratio, part, pin, tag, plain, cost)"
                + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (int row = 0; row < 220; row++) {
      int partition = row < 120 ? 0 : 1 + random.nextInt(40);
      session.execute(
          insert.bind(
              partition / 4,
              partition % 4,
              row < 60 ? 7 : random.nextInt(row < 120 ? 20 : 2),
              row < 120 ? row : random.nextInt(2),
              partition + 3,
              random.nextInt(8) == 0 ? null : random.nextInt(2000) - 900,
              random.nextLong() >> 12,
              (byte) (random.nextInt(3) - 1),
              BigDecimal.valueOf(random.nextInt(100_000) - 30_000, 2),
              random.nextInt(4000) / 4.0,
              random.nextInt(400) / 4.0f,
              random.nextInt(10_000),
              "t" + random.nextInt(3),
              random.nextInt(8) == 0 ? null : random.nextInt(100) + 1,
              BigDecimal.valueOf(random.nextInt(1000), 1)));
    }
    session.execute("INSERT INTO " + table + " (p, q, s) VALUES (99, 0, 11)");
  }

  @AfterAll
  static void close() {
    real.close();
  }

  /** Each test has its own wrapper, so it cannot see a request that the last one left behind. */
  @BeforeEach
  void startAfresh() {
    wrap();
  }

  private static void wrap() {
    strained = new StrainedSession(real);
    session = EncryptedSession.wrap(strained, Ledger.policy("facts", COLUMNS), Ledger.KEYRING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(n), avg(n), count(n), count(*), count(1), sum(big), avg(big), sum(tiny) FROM $",
        "sum(price) AS total, sum(ratio), avg(ratio), sum(part), avg(part), sum(s) FROM $",
        "sum(cast(n AS varint)), avg(cast(n AS double)), sum(cast(n AS int)), sum(cast(big AS decimal)) FROM $",
        "p, q, c, n, tag, plain + 1, sum(n), min(plain), max(cost), avg(plain), sum(cost), count(plain) FROM $",
        "sum(n) * 2 + 1, (sum(n) - sum(plain)) / count(*), -sum(price), sum(price) / 7, sum(n) % 7 FROM $",
        "sum(price) * 0.9, sum(n) * 1.5, sum(part) / 3, sum(big) + (varint) 1, n + sum(n), (int) 4 FROM $",
        "cast(sum(n) AS text), cast(avg(ratio) AS decimal), cast(sum(price) AS tinyint) FROM $",
        "JSON sum(n), avg(n) AS \"Mean\", count(*), toJson(sum(price)) AS total FROM $",
        "sum(n), avg(n), count(n), sum(price), avg(ratio), min(plain), plain FROM $ WHERE p = 77 AND q = 0",
        "sum(n), count(*) FROM $ WHERE p = 77 AND q = 0 GROUP BY c",
        "sum(n), count(*) FROM $ WHERE tag = 't1'",
        "sum(price) % 0.7, sum(big) / 3.5 FROM $",
        "DISTINCT sum(s) FROM $ WHERE p IN (0, 1, 99) AND q = 0",
        "count(*), count(n) FROM $",
        "sum(n) FROM $ WHERE token(p, q) > token(0, 0)",
        "sum(n) FROM $ WHERE p = 0 AND q = 0 AND (c, d) > (7, 30)"
      })
  void should_answer_as_cassandra_does(String query) {
    BOTH_MODES.forEach(mode -> assertAgrees(mode, query));
  }

  @Test
  @Tag(SharedNode.CASSANDRA_5)
  void should_apply_mathematical_functions_as_cassandra_does() {
    String query =
        "abs(-sum(n)), round(avg(ratio)), abs(sum(ratio) - 1e9), round(sum(price)) FROM $";
    BOTH_MODES.forEach(mode -> assertAgrees(mode, query));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "min(n), max(n), min(price), max(tag), sum(n), avg(plain) FROM $",
        "sum(price * n), sum(n * plain), avg(n / 2), max(ratio - plain * 0.5), count(n + plain) FROM $",
        "sum(pin), avg(pin), sum(cast(price AS int)), sum(cast(big AS double) * 0) FROM $ GROUP BY p, q"
      })
  void should_compute_on_the_client_what_the_server_cannot(String query) {
    assertAgrees(AUTO, query);
    String cql = "SELECT " + query.replace("$", "facts");

    assertThat(session.explain(cql)).contains("on the client, because");
    assertThatThrownBy(() -> session.execute(in(SERVER, session, cql)))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContainingAll("aggregation = server", "facts.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c, d, n, sum(n), avg(n), sum(s), count(*), avg(plain), min(plain), max(cost) FROM $",
        "sum(n), count(*) FROM $ WHERE token(p, q) >= -6000000000000000000 AND token(p, q) < 8000000000000000000",
        "sum(n), count(*) FROM $ WHERE p = 0 ALLOW FILTERING",
        "sum(s), avg(s), count(*) FROM $",
        "p, q, sum(s) FROM $ GROUP BY p, q",
        "sum(n), count(*) FROM $ WHERE plain > 20 AND d < 100 ALLOW FILTERING",
        "sum(n), count(*) FROM $ WHERE tag = 't2'",
        "sum(n), count(*), p FROM $ WHERE n > 0 ALLOW FILTERING",
        "p, q, c, n FROM $ WHERE n < 0 AND s >= 3 GROUP BY p, q, c PER PARTITION LIMIT 3 ALLOW FILTERING",
        "c, d, sum(n) FROM $ WHERE p = 0 AND q = 0 AND c > 2 AND c <= 17",
        "c, d, sum(n) FROM $ WHERE p = 0 AND q = 0 AND c = 7 AND d >= 5 ORDER BY c ASC, d DESC",
        "p, q, sum(n) FROM $ WHERE p IN (3, 0, 1) AND q IN (1, 0) AND c IN (0, 7, 9)",
        "p, q, sum(n), count(*) FROM $ GROUP BY p, q",
        "p, q, c, sum(n), avg(n), sum(s) FROM $ GROUP BY p, q, c",
        "p, q, c, d, sum(n) FROM $ GROUP BY p, q, c, d",
        "c, sum(n) FROM $ WHERE p = 0 AND q = 0 GROUP BY c ORDER BY c ASC LIMIT 9",
        "p, q, c, sum(n) FROM $ GROUP BY p, q, c PER PARTITION LIMIT 2 LIMIT 50"
      })
  void should_count_each_row_once_however_splits_are_cut(String query) {
    for (Aggregation mode : BOTH_MODES) {
      strained.reset();
      assertAgrees(mode, query);
      strained.mostRows = 12;
      assertAgrees(mode, query);
      // Each query has more rows than that in partition (0, 0), however the ring is first cut.
      assertThat(strained.timeouts).hasPositiveValue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "p, q, c, d, sum(n) FROM $ GROUP BY p, q, c, d",
        "p, q, c, sum(n) FROM $ GROUP BY p, q, c PER PARTITION LIMIT 3 LIMIT 60",
        "p, q, c, sum(n) FROM $ WHERE p IN (5, 0, 2) AND q IN (3, 0) GROUP BY p, q, c"
      })
  void should_page_groups_live_and_from_a_saved_state(String query) {
    List<Object> expected = twin(query);
    for (Aggregation mode : BOTH_MODES) {
      SimpleStatement first =
          in(mode, session, "SELECT " + query.replace("$", "facts")).setPageSize(11);
      assertThat(describe(session.execute(first))).isEqualTo(expected);

      List<Object> rows = new ArrayList<>(expected.subList(0, 1));
      PagingState state = null;
      do {
        ResultSet page = session.execute(first.setPagingState(state, session));
        assertThat(page.getAvailableWithoutFetching()).isLessThanOrEqualTo(11);
        state = page.getExecutionInfo().getSafePagingState();
        for (int left = page.getAvailableWithoutFetching(); left > 0; left--) {
          rows.add(Ledger.valuesOf(page.one()));
        }
      } while (state != null);
      assertThat(rows).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(n), avg(price), count(*), avg(plain), max(cost), tag FROM facts WHERE tag = 't1'",
        "c, sum(n) FROM facts WHERE p = 0 AND q = 0 GROUP BY c LIMIT 3",
        "count(*) FROM facts"
      })
  void should_explain_with_the_statement_that_it_sends(String query) {
    for (Aggregation mode : BOTH_MODES) {
      StrainedSession watched = new StrainedSession(real);
      EncryptedSession fixed =
          EncryptedSession.wrap(
              watched, Ledger.policy("facts", COLUMNS).withAggregation(mode), Ledger.KEYRING);
      String explanation = fixed.explain("SELECT " + query);
      assertThat(watched.sent).isEmpty();

      fixed.execute("SELECT " + query);

      assertThat(explanation).contains("split:\n  " + watched.sent.get(0).getQuery());
    }
  }

  @Test
  void should_bind_markers_and_keep_those_beside_secrets_on_the_client() {
    String query =
        "SELECT c, sum(n) * (int) :rate + 73737373 FROM $ WHERE p = ? AND q = ? AND tag = ?"
            + " GROUP BY c LIMIT ? ALLOW FILTERING";
    PreparedStatement twin = session.prepare(query.replace("$", "facts_twin"));
    PreparedStatement ours = session.prepare(query.replace("$", "facts"));
    List<Object> expected = describe(session.execute(twin.bind(919_191, 0, 0, "t1", 4)));
    strained.reset();

    assertThat(ours.getVariableDefinitions().get("rate").getType())
        .isEqualTo(twin.getVariableDefinitions().get("rate").getType());
    assertThat(ours.getResultSetDefinitions().get(1).getName())
        .isEqualTo(twin.getResultSetDefinitions().get(1).getName());
    for (Aggregation mode : BOTH_MODES) {
      assertThat(describe(session.execute(in(mode, session, ours.bind(919_191, 0, 0, "t1", 4)))))
          .isEqualTo(expected);
    }
    assertThat(strained.sent)
        .isNotEmpty()
        .allSatisfy(
            sent -> {
              assertThat(sent.getQuery()).doesNotContain("73737373", "rate");
              assertThat(sent.getPositionalValues())
                  .doesNotContain(ByteBuffer.allocate(4).putInt(0, 919_191))
                  .doesNotContain(ByteBuffer.wrap(new byte[] {'t', '1'}));
            });
    assertThatThrownBy(() -> session.execute(ours.bind(1))).hasMessageContaining("unset");
  }

  @Test
  void should_give_every_split_the_attributes_of_the_statement() {
    Map<String, ByteBuffer> payload = Map.of("who", ByteBuffer.allocate(1));
    strained.mostRows = 50;

    session.execute(
        SimpleStatement.newInstance("SELECT sum(n) FROM facts")
            .setConsistencyLevel(ConsistencyLevel.QUORUM)
            .setCustomPayload(payload)
            .setTimeout(Duration.ofSeconds(77)));

    assertThat(strained.sent)
        .hasSizeGreaterThan(5)
        .allSatisfy(
            sent -> {
              assertThat(sent.getConsistencyLevel()).isEqualTo(ConsistencyLevel.QUORUM);
              assertThat(sent.getCustomPayload()).isEqualTo(payload);
              assertThat(sent.getTimeout()).hasSeconds(77);
              assertThat(sent.getRoutingToken() != null || sent.getRoutingKey() != null).isTrue();
            });
  }

  @Test
  void should_run_a_users_aggregate_in_one_piece() {
    assertAgrees(SERVER, "sum(n), parity(plain), either(max(plain), 1) FROM $");
    assertAgrees(CLIENT, "sum(n), sum(either(plain, 1)), either(plain, 2) FROM $");

    assertThatThrownBy(() -> session.execute("SELECT min(n), parity(plain) FROM facts"))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContaining("statement of its own");
  }

  @Test
  void should_page_on_the_client_what_cannot_be_cut_unless_the_mode_forbids_it() {
    String query = "sum(n) FROM $ WHERE p = 0 AND q = 0 AND (c, d) > (3, 0)";
    strained.mostRows = 12;

    assertAgrees(AUTO, query);
    assertThatThrownBy(() -> assertAgrees(SERVER, query)).isInstanceOf(ReadTimeoutException.class);
  }

  @Test
  void should_give_up_when_nothing_is_answered_in_time() {
    strained.mostRows = -1;

    assertThatThrownBy(() -> session.execute("SELECT sum(n) FROM facts"))
        .isInstanceOf(ReadTimeoutException.class);
  }

  @Test
  void should_abandon_its_requests_when_cancelled() {
    strained.hangs = true;
    CompletableFuture<AsyncResultSet> result =
        session.executeAsync("SELECT sum(n) FROM facts").toCompletableFuture();
    await().atMost(Duration.ofSeconds(60)).until(() -> !strained.held.isEmpty());

    result.cancel(false);

    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> strained.held.stream().allMatch(CompletableFuture::isCancelled));
    assertThat(strained.sent).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sum(tag) FROM facts | has no sum",
        "either(sum(n), 1) FROM facts | in the application",
        "sum(either(n, 1)) FROM facts | in the application",
        "parity(n) FROM facts | facts.n is encrypted",
        "sum(sum(n)) FROM facts | no aggregate in it",
        "sum(n) * null FROM facts | type hint",
        "max(tag) + 1 FROM facts | cannot take (text, int)",
        "sum(n) FROM facts GROUP BY plain | PRIMARY KEY",
        "sum(n) FROM facts WHERE plain = 1 | ALLOW FILTERING",
        "sum(n) FROM facts LIMIT 0 | strictly positive"
      })
  void should_refuse_what_cannot_be_made_right(String query, String reason) {
    assertThatThrownBy(() -> session.execute(in(CLIENT, session, "SELECT " + query)))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining(reason);
    assertThat(strained.sent).isEmpty();
  }

  private static void assertAgrees(Aggregation mode, String query) {
    assertThat(
            describe(session.execute(in(mode, session, "SELECT " + query.replace("$", "facts")))))
        .as("%s mode", mode)
        .isEqualTo(twin(query));
  }

  private static List<Object> twin(String query) {
    return describe(
        session.execute(session.prepare("SELECT " + query.replace("$", "facts_twin")).bind()));
  }
}
