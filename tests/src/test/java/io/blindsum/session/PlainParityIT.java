package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.ServerFunctions;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.SharedNode;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Literals, prepared statements and warnings, beside a plain session on a plain twin. */
class PlainParityIT {
  private static final String ARROW =
      SharedNode.isCassandra5() ? "vector<float, 1>" : "list<float>";
  private static final String COLUMNS =
      """
      (k int, c int, v int, l list<frozen<point>>, s set<frozen<point>>,
        m map<frozen<point>, frozen<line>>, u line, pair tuple<int, text>,
        deep tuple<blob, frozen<point>, list<int>, double>, pairs list<frozen<tuple<int, text>>>,
        home frozen<point>, numbers list<int>, arrow %s, PRIMARY KEY (k, c))
      """
          .formatted(ARROW);

  private static Shop shop;
  private static CqlSession plain;

  @BeforeAll
  static void connect() {
    shop =
        new Shop(
            """
            tables."KS.secret" {
              v { type = int }
              pair { type = "tuple<int, text>" }
              deep { type = "tuple<blob, frozen<point>, list<int>, double>" }
              pairs { type = "list<frozen<tuple<int, text>>>" }
              home { type = "frozen<point>" }
              numbers { type = "list<int>" }
              arrow { type = "%s" }
            }
            tables."KS.moving" { stored-as = moved, migration = dual-write, v { type = int } }
            tables."KS.keyed" { v { type = int } }
            tables."KS.changing" { home { type = "frozen<place>" } }
            """
                .formatted(ARROW),
            "CREATE TYPE point (a int, v int)",
            "CREATE TYPE line (start frozen<point>, k int)",
            "CREATE TABLE secret " + COLUMNS);
    plain = Shop.driver().withConfigLoader(shop.settings().build()).build();
    plain.execute("CREATE TABLE twin " + COLUMNS);
    plain.execute("CREATE TABLE moving " + COLUMNS);
    plain.execute("CREATE TABLE moved " + COLUMNS.replace("v int", "v blob"));
    ServerFunctions.install(plain, CqlIdentifier.fromCql(shop.keyspace));
    for (int k = 0; k < 5; k++) {
      shop.session.execute("INSERT INTO secret (k, c, v) VALUES (?, 0, 1)", k);
      plain.execute("INSERT INTO twin (k, c, v) VALUES (?, 0, 1)", k);
    }
  }

  @AfterAll
  static void disconnect() {
    plain.close();
    shop.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "l = l + [{a: 1}]",
        "l = [{v: 2}, {a: 1, v: 1}] + l",
        "l = l - [{a: 1}]",
        "l += [{v: 3}]",
        "s = s + {{a: 1}, {v: 2}}",
        "s = s - {{v: 2}}",
        "m = m + {{a: 1}: {start: {v: 1}, k: 2}, {a: 2}: {k: 3}}",
        "m = m - {{a: 2}}",
        "m[{a: 3}] = {start: {a: 1}}",
        "u.start = {v: 1}"
      })
  @Tag(SharedNode.CASSANDRA_5)
  void should_take_no_field_of_a_literal_for_a_column(String assignment) {
    String update = "UPDATE %s SET " + assignment + " WHERE k = 1 AND c = 0";
    for (String cql :
        List.of(update, "BEGIN BATCH " + update + " APPLY BATCH", update + " IF EXISTS")) {
      plain.execute(cql.formatted("twin"));
      shop.session.execute(cql.formatted("secret"));
      shop.session.execute(cql.formatted("moving"));
    }

    String select = "SELECT l, s, m, u FROM %s WHERE k = 1 AND c = 0";
    for (String stored : List.of("secret", "moving", "moved")) {
      assertThat(rows(plain, select.formatted(stored)))
          .as(stored)
          .isEqualTo(rows(plain, select.formatted("twin")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"(point) {v: c}", "(list<frozen<point>>) [{a: 1, v: k}]"})
  void should_take_no_field_of_a_selected_literal_for_a_column(String selector) {
    for (String rest : List.of(" AS x", " AS x, sum(v)")) {
      String select = "SELECT " + selector + rest + " FROM %s WHERE k = 2";

      assertThat(rows(shop.session, select.formatted("secret")))
          .isEqualTo(rows(plain, select.formatted("twin")));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pair = '1:a'",
        "pair = '@:a\\:b\\@'",
        "pair = '1'",
        "pair = ':'",
        "pair = ''",
        "pair = 7",
        "pair = 0x0000000400000005",
        "pair = (tuple<int, text>) '2:b'",
        "pair = '1:a:b'",
        "pair = '(1, ''a'')'",
        "pair = 1.5",
        "pair = ('1:a')",
        "deep = 'CAfe:1\\:2:000000010000000400000009:NaN'",
        "deep = '0xcafe'",
        "deep = '@:@:[1]'",
        "pairs = ['1:a', (2, 'b')]",
        "pairs = '00000000'",
        "home = '1:2'",
        "numbers = '[1]'",
        "numbers = 0x00000000",
        "arrow = '3f800000'"
      })
  void should_read_a_constant_for_a_composite_type_as_cassandra_does(String assignment) {
    assertThat(outcome(shop.session, "secret", assignment))
        .isEqualTo(outcome(plain, "twin", assignment));
  }

  @Test
  void should_bind_a_cell_to_a_key_that_is_a_tuple_in_a_string() {
    shop.session.execute("CREATE TABLE keyed (k tuple<int, timestamp> PRIMARY KEY, v int)");

    shop.session.execute("INSERT INTO keyed (k, v) VALUES ('1:2024-02-29Z', 1)");
    shop.session.execute("INSERT INTO keyed (k, v) VALUES ('2:2024-02-29', 2)");

    assertThat(shop.session.execute("SELECT v FROM keyed").map(row -> row.getInt(0)))
        .containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void should_give_one_prepared_statement_for_equal_requests() {
    String cql = "SELECT v FROM secret WHERE k = ?";
    PreparedStatement first = shop.session.prepare(cql);
    SimpleStatement paged = SimpleStatement.newInstance(cql).setPageSize(3);

    assertThat(shop.session.prepare(cql)).isSameAs(first);
    assertThat(
            shop.session
                .prepareAsync(SimpleStatement.newInstance(cql))
                .toCompletableFuture()
                .join())
        .isSameAs(first);
    assertThat(shop.session.prepare(paged))
        .isSameAs(shop.session.prepare(paged))
        .isNotSameAs(first);
    assertThat(shop.session.prepare(paged).bind(1).getPageSize()).isEqualTo(3);
  }

  @Test
  void should_prepare_anew_only_if_the_schema_has_changed_the_statement() {
    shop.session.execute("CREATE TYPE place (street text)");
    shop.session.execute("CREATE TABLE changing (k int PRIMARY KEY, home frozen<place>)");
    String cql = "INSERT INTO changing (k, home) VALUES (?, ?)";
    PreparedStatement first = shop.session.prepare(cql);

    shop.session.execute("ALTER TABLE changing ADD n int");
    assertThat(shop.session.prepare(cql)).isSameAs(first);

    shop.session.execute("ALTER TYPE place ADD city text");
    PreparedStatement second = shop.session.prepare(cql);
    assertThat(((UserDefinedType) second.getVariableDefinitions().get(1).getType()).getFieldNames())
        .hasSize(2);
    assertThat(shop.session.prepare(cql)).isSameAs(second);
  }

  @Test
  void should_keep_no_prepared_statement_that_the_application_has_let_go() {
    WeakReference<PreparedStatement> dropped =
        new WeakReference<>(shop.session.prepare("SELECT v FROM secret WHERE k = 12345"));

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              System.gc();
              return dropped.refersTo(null);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*) FROM %s",
        "sum(v) FROM %s",
        "k, sum(v) FROM %s WHERE c = 0 GROUP BY k ALLOW FILTERING",
        "sum(v) FROM %s WHERE token(k) > 0",
        "sum(v) FROM %s WHERE k = 1",
        "sum(v) FROM %s WHERE k IN (1)",
        "sum(v) FROM %s WHERE k IN (1, 2)",
        "count(*) FROM %s WHERE k IN (1, 2)",
        "sum(v) FROM %s WHERE k > 1 ALLOW FILTERING",
        "k, v FROM %s WHERE c = 0 GROUP BY k ALLOW FILTERING"
      })
  void should_give_the_warnings_of_a_plain_table_on_each_page(String query) {
    List<List<String>> expected =
        warnings(plain, "SELECT " + query.formatted("twin"), Aggregation.CLIENT);

    for (Aggregation mode : Aggregation.values()) {
      assertThat(warnings(shop.session, "SELECT " + query.formatted("secret"), mode))
          .as(mode.name())
          .isEqualTo(expected);
    }
  }

  @Test
  void should_give_the_warning_on_a_wide_batch_once() {
    for (String table : List.of("secret", "moving")) {
      String batch =
          "BEGIN UNLOGGED BATCH UPDATE %s SET v = 1 WHERE c = 1 AND k IN (10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20) APPLY BATCH";

      assertThat(shop.session.execute(batch.formatted(table)).getExecutionInfo().getWarnings())
          .singleElement()
          .asString()
          .startsWith("Unlogged batch covering 11 partitions");
      shop.session.execute(batch.replace("UPDATE %s SET v = 1", "DELETE FROM " + table));
    }
  }

  private static List<List<String>> warnings(CqlSession session, String cql, Aggregation mode) {
    ResultSet result =
        session.execute(
            SimpleStatement.newInstance(cql)
                .setPageSize(3)
                .setExecutionProfile(
                    session
                        .getContext()
                        .getConfig()
                        .getDefaultProfile()
                        .withString(Aggregation.PROFILE_OPTION, mode.name())));
    result.all();
    return result.getExecutionInfos().stream().map(ExecutionInfo::getWarnings).toList();
  }

  private static Object outcome(CqlSession session, String table, String assignment) {
    String row = " WHERE k = 3 AND c = 0";
    try {
      session.execute("UPDATE " + table + " SET " + assignment + row);
    } catch (InvalidQueryException e) {
      return "rejected";
    }
    String column = assignment.substring(0, assignment.indexOf(' '));
    return session.execute("SELECT " + column + " FROM " + table + row).one().getBytesUnsafe(0);
  }

  private static List<String> rows(CqlSession session, String cql) {
    return session.execute(cql).map(Row::getFormattedContents).all();
  }
}
