package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PagingState;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.SharedNode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters on the client, over more rows than one of the server's pages, beside a plain twin. */
class FilterIT {
  private static final int PARTITIONS = 3;
  private static final int ROWS = 1200;
  private static final String COLUMNS =
      " (k int, c int, floor int STATIC, pay int, team text, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)";

  private static Shop shop;
  private static EncryptedSession session;

  @BeforeAll
  static void fillTables() {
    shop =
        new Shop(
            """
            plain-tables = ["KS.twin"]
            tables."KS.staff" { pay { type = int }, floor { type = int } }
            tables."KS.small" { pay { type = int }, rate { type = decimal, scheme = none } }
            tables."KS.remade" { pay { type = int }, s { type = int, equality = true } }
            tables."KS.masked" { pay { type = int, equality = true } }
            """,
            "CREATE TABLE staff" + COLUMNS,
            "CREATE TABLE twin" + COLUMNS,
            "CREATE TABLE small (k int, c int, pay int, rate decimal, PRIMARY KEY (k, c))");
    session = shop.session;
    for (String table : List.of("staff", "twin")) {
      PreparedStatement insert =
          session.prepare(
              "INSERT INTO " + table + " (k, c, floor, pay, team) VALUES (?, ?, ?, ?, ?)");
      for (int first = 0; first < PARTITIONS * ROWS; first += 40) {
        BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED);
        for (int i = first; i < first + 40; i++) {
          batch.addStatement(
              insert.bind(
                  i / ROWS, i % ROWS, i / ROWS, i % 11 == 0 ? null : i * 37 % 100, "t" + i % 3));
        }
        session.execute(batch.build());
      }
      session.execute("INSERT INTO " + table + " (k, floor) VALUES (7, 7)");
    }
  }

  @AfterAll
  static void dropTables() {
    shop.close();
  }

  @BeforeEach
  void emptySmallTable() {
    session.execute("DELETE FROM small WHERE k = 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM %s WHERE pay > 90",
        "SELECT k, c FROM %s WHERE pay = 7 AND team = 't1'",
        "SELECT JSON c, pay * 12 FROM %s WHERE k = 1 AND pay < 20 ORDER BY c ASC",
        "SELECT c FROM %s WHERE k IN (2, 0) AND pay >= 0 PER PARTITION LIMIT 1010 LIMIT 1500",
        "SELECT * FROM %s WHERE floor > 1 PER PARTITION LIMIT 70",
        "SELECT k, c, pay FROM %s WHERE pay > 93 GROUP BY k, c",
        "SELECT k, sum(pay), count(*), min(team) FROM %s WHERE pay > 50 GROUP BY k",
        "SELECT sum(pay), avg(pay), count(*), k FROM %s WHERE pay > 100"
      })
  void should_give_the_pages_of_a_plain_table(String select) {
    String cql = select + " ALLOW FILTERING";
    List<List<String>> expected = pages(cql.formatted("twin"), 64, true);

    assertThat(expected).isNotEmpty();
    assertThat(pages(cql.formatted("staff"), 64, true)).as("from saved states").isEqualTo(expected);
    assertThat(pages(cql.formatted("staff"), 64, false)).as("from the result").isEqualTo(expected);
  }

  @Test
  void should_apply_both_limits_to_rows_that_the_server_sorts_across_partitions() {
    String cql =
        "SELECT k, c FROM %s WHERE k IN (0, 1, 2) AND pay > 80 ORDER BY c ASC PER PARTITION LIMIT 4 LIMIT 10 ALLOW FILTERING";
    DriverExecutionProfile unpaged =
        session
            .getContext()
            .getConfig()
            .getDefaultProfile()
            .withInt(DefaultDriverOption.REQUEST_PAGE_SIZE, 0);
    Function<String, List<String>> rows =
        table ->
            session
                .execute(
                    SimpleStatement.newInstance(cql.formatted(table)).setExecutionProfile(unpaged))
                .map(Row::getFormattedContents)
                .all();

    assertThat(rows.apply("staff")).hasSize(10).isEqualTo(rows.apply("twin"));
    assertThatThrownBy(() -> session.execute(cql.formatted("staff")))
        .hasMessageContaining("Cannot page");
  }

  @ParameterizedTest
  @EnumSource(Aggregation.class)
  void should_filter_an_aggregate_in_every_mode(Aggregation mode) {
    String cql = "SELECT sum(pay), count(*) FROM %s WHERE pay < 30 ALLOW FILTERING";
    DriverExecutionProfile profile =
        session
            .getContext()
            .getConfig()
            .getDefaultProfile()
            .withString(Aggregation.PROFILE_OPTION, mode.name());

    Row row =
        session
            .execute(
                SimpleStatement.newInstance(cql.formatted("staff")).setExecutionProfile(profile))
            .one();

    assertThat(row.getFormattedContents())
        .isEqualTo(session.execute(cql.formatted("twin")).one().getFormattedContents());
  }

  @Test
  void should_resume_after_the_last_row_though_rows_have_come_and_gone() {
    IntStream.of(10, 20, 30, 40, 50)
        .forEach(c -> session.execute("INSERT INTO small (k, c, pay) VALUES (1, ?, 5)", c));
    SimpleStatement select =
        SimpleStatement.newInstance("SELECT c FROM small WHERE pay = 5 ALLOW FILTERING")
            .setPageSize(3);
    PagingState afterThirty = session.execute(select).getExecutionInfo().getSafePagingState();

    session.execute("DELETE FROM small WHERE k = 1 AND c IN (10, 20, 30)");
    IntStream.of(25, 35)
        .forEach(c -> session.execute("INSERT INTO small (k, c, pay) VALUES (1, ?, 5)", c));

    try (CqlSession other = shop.open(Shop.driver(), shop.settings())) {
      assertThat(other.execute(select.setPagingState(afterThirty, other)))
          .map(row -> row.getInt(0))
          .containsExactly(35, 40, 50);
    }
  }

  @Test
  void should_refuse_the_paging_state_of_another_statement() {
    ByteBuffer state =
        session
            .execute(SimpleStatement.newInstance("SELECT * FROM staff").setPageSize(2))
            .getExecutionInfo()
            .getPagingState();

    assertThatThrownBy(
            () ->
                session.execute(
                    SimpleStatement.newInstance("SELECT * FROM staff WHERE pay > 1 ALLOW FILTERING")
                        .setPagingState(state)))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContaining("paging state");
  }

  @Test
  void should_show_a_new_column_to_a_prepared_filter_on_all_columns() {
    session.execute("INSERT INTO small (k, c, pay) VALUES (1, 1, 5)");
    BoundStatement select =
        session.prepare("SELECT * FROM small WHERE pay = ? ALLOW FILTERING").bind(5);
    assertThat(session.execute(select)).hasSize(1);

    session.execute("ALTER TABLE small ADD bonus text");
    session.execute("UPDATE small SET bonus = 'yes' WHERE k = 1 AND c = 1");

    assertThat(session.execute(select).one().getString("bonus")).isEqualTo("yes");
  }

  @Test
  void should_not_take_a_users_function_for_the_native_one_of_that_name() {
    session.execute(
        "CREATE FUNCTION round(x int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return 100;'");
    session.execute("INSERT INTO small (k, c, pay) VALUES (1, 1, 5)");

    assertThat(
            session
                .execute(
                    "SELECT pay + round(c), system.round(pay) FROM small WHERE pay > 0 ALLOW FILTERING")
                .one()
                .getFormattedContents())
        .containsPattern(":105, .*:5]");
    assertThatThrownBy(() -> session.execute("SELECT round(pay) FROM small"))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContaining("small.pay is encrypted");
  }

  @Test
  void should_fail_on_a_cell_from_another_row_and_not_skip_it() {
    session.execute("INSERT INTO small (k, c, pay) VALUES (1, 1, 5)");
    ByteBuffer cell = shop.raw("SELECT pay FROM KS.small").one().getByteBuffer(0);
    shop.raw("INSERT INTO KS.small (k, c, pay) VALUES (1, 2, " + ByteUtils.toHexString(cell) + ")");

    for (String selector : List.of("c", "count(*)")) {
      assertThatThrownBy(
              () ->
                  session.execute(
                      "SELECT " + selector + " FROM small WHERE pay > 9 ALLOW FILTERING"))
          .isInstanceOf(EncryptedResultException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "system.round(rate)",
        "rate % 7",
        "CAST(rate AS int)",
        "log(rate)",
        "exp(rate)",
        "collection_sum([rate, 1.0])",
        "max(rate / 3)"
      })
  void should_fail_at_once_on_a_decimal_that_would_take_hours(String selector) {
    session.execute("INSERT INTO small (k, c, rate) VALUES (1, 1, 1e99999999)");

    assertThatThrownBy(() -> session.execute("SELECT " + selector + " FROM small"))
        .isInstanceOf(EncryptedResultException.class)
        .hasMessageContaining("exponent is past 10000");
  }

  @Test
  void should_not_have_the_server_prepare_a_text_for_each_literal() {
    for (int k = 700; k < 720; k++) {
      session.execute("SELECT pay + 1 FROM small WHERE k = " + k + " AND pay > 1 ALLOW FILTERING");
    }

    assertThat(shop.raw("SELECT query_string FROM system.prepared_statements"))
        .map(row -> row.getString(0))
        .filteredOn(text -> text.contains(shop.keyspace + ".small"))
        .isNotEmpty()
        .noneMatch(text -> text.contains("k = 7"));
  }

  @Test
  @Tag(SharedNode.CASSANDRA_5)
  void should_refuse_to_tell_rows_apart_by_a_masked_key() {
    session.execute("CREATE TABLE masked (k text MASKED WITH DEFAULT PRIMARY KEY, pay int)");
    session.execute("INSERT INTO masked (k, pay) VALUES ('a', 5)");

    assertThat(session.execute("SELECT pay + 1 FROM masked").one().getInt(0)).isEqualTo(6);
    for (String select :
        List.of(
            "pay FROM masked WHERE pay > 0 ALLOW FILTERING", "sum(pay) FROM masked GROUP BY k")) {
      assertThatThrownBy(() -> session.execute("SELECT " + select))
          .isInstanceOf(RefusedStatementException.class)
          .hasMessageContainingAll("masked.k", "Drop the mask");
    }
  }

  @Test
  void should_follow_a_table_that_is_made_anew_with_other_types() {
    String select = "SELECT c + pay FROM remade WHERE k = 1 AND pay > 0 ALLOW FILTERING";
    for (String type : List.of("bigint", "double")) {
      session.execute("DROP TABLE IF EXISTS remade");
      session.execute(
          "CREATE TABLE remade (k int, c " + type + ", s int STATIC, pay int, PRIMARY KEY (k, c))");
      IntStream.of(-3, -2, -1)
          .forEach(
              c ->
                  session.execute("INSERT INTO remade (k, c, s, pay) VALUES (1, " + c + ", 4, 5)"));

      assertThat(pages(select, 1, true)).hasSize(3).doesNotHaveDuplicates();
      assertThat(session.execute(select).getColumnDefinitions().get(0).getType())
          .isEqualTo(CqlTypes.parse(type));
    }
    assertThat(session.execute("SELECT DISTINCT s + 1 FROM remade WHERE k = 1").one().getInt(0))
        .isEqualTo(5);
  }

  /** Each page's rows. Cassandra may end with an empty page, which is left out. */
  private static List<List<String>> pages(String cql, int size, boolean fromSavedStates) {
    SimpleStatement select = SimpleStatement.newInstance(cql).setPageSize(size);
    List<List<String>> pages = new ArrayList<>();
    CompletionStage<AsyncResultSet> next = session.executeAsync(select);
    while (next != null) {
      AsyncResultSet page = next.toCompletableFuture().join();
      if (page.remaining() > 0) {
        pages.add(
            StreamSupport.stream(page.currentPage().spliterator(), false)
                .map(Row::getFormattedContents)
                .toList());
      }
      next =
          !page.hasMorePages()
              ? null
              : fromSavedStates
                  ? session.executeAsync(
                      select.setPagingState(page.getExecutionInfo().getPagingState()))
                  : page.fetchNextPage();
    }
    return pages;
  }
}
