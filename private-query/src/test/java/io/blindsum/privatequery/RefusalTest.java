package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableBuilder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.route.Route;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @BeforeAll
  static void serve() {
    TableBuilder table = new TableBuilder("test.t");
    List.of("n", "wide", "vast").forEach(column -> table.addColumn(column, ColumnKind.NUMBER));
    table.addColumn("s", ColumnKind.TEXT);
    table.addColumn("dated", ColumnKind.DATE);
    table.addRow(new Object[] {1, 0, BigInteger.TEN.pow(30), "a", LocalDate.EPOCH});
    table.addRow(new Object[] {2, 300, 1, "b", LocalDate.EPOCH});
    Parties.SERVICE.publish(table.build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT count(*) FROM t WHERE n = 7777 7777                     | syntax error near line 1
          SELECT count(*) FROM t WHERE s = '7777                         | syntax error
          SELECT count(*) FROM t WHERE n = '7777'                        | a constant number
          SELECT count(*) FROM t WHERE n = 7777e999999999                | a constant number
          SELECT count(*) FROM t WHERE s = "7777"                        | in single quotes
          SELECT count(*) FROM t WHERE s = $$7777''$$                    | in single quotes
          SELECT count(*) FROM t WHERE PRIOR n = 7777                    | WHERE takes
          SELECT count(*) FROM t WHERE dated = CAST('7777-01-02' AS DATE FORMAT 'YYYY-DD-MM') | a constant date
          SELECT count(*) FROM t WHERE s < '7777'                        | holds text
          SELECT count(*) FROM t WHERE s LIKE '7777%'                    | WHERE takes
          SELECT count(*) FROM t WHERE dated = DATE '7777-13-01'         | a constant date
          SELECT count(*) FROM t WHERE n = wide + 7777                   | a constant number
          SELECT count(*) FROM t WHERE n + 1 = 7777                      | on its own
          SELECT count(*) FROM t WHERE x7777 = 1                         | n, wide, s, dated
          SELECT count(*) FROM t WHERE vast = 7777                       | do not fit in 64 bits
          SELECT count(*) FROM t WHERE n IN (SELECT 7777)                | WHERE takes
          SELECT count(*) FROM u WHERE n = 7777                          | tables that are served
          SELECT n FROM t WHERE n = 7777                                 | only GROUP BY columns
          SELECT max(n) FROM t                                           | COUNT, SUM or AVG
          SELECT count(DISTINCT n) FROM t                                | no DISTINCT
          SELECT count(*) FILTER (WHERE n = 7777) FROM t                 | COUNT, SUM or AVG
          SELECT sum(CASE WHEN n = 7777 THEN 1 END) FROM t               | A formula takes
          SELECT sum(n / 2) FROM t                                       | A formula takes
          SELECT sum(s) FROM t                                           | does not hold numbers
          SELECT sum(m) FROM t                                           | no column m
          SELECT DISTINCT count(*) FROM t GROUP BY n                     | no clauses but
          SELECT count(*) FROM t GROUP BY n HAVING count(*) > 7777       | no clauses but
          SELECT count(*) FROM t GROUP BY n WITH ROLLUP                  | no clauses but
          SELECT count(*) FROM t GROUP BY n LIMIT 1 OFFSET 1             | no clauses but
          SELECT count(*) FROM t, t                                      | one table
          SELECT count(*) FROM t; SELECT count(*) FROM t                 | one SELECT
          DELETE FROM t WHERE n = 7777                                   | one SELECT
          """)
  void should_refuse_before_sending_and_quote_no_constant(String sql, String reason) {
    assertRefused(sql, Route.AUTO, reason);
  }

  @Test
  void should_refuse_a_nul_rather_than_take_it_for_a_backslash() {
    assertRefused("SELECT count(*) FROM t WHERE s = '7777\0'", Route.AUTO, "NUL character");
  }

  @Test
  void should_refuse_a_filter_that_would_exhaust_the_noise_budget() {
    String filter = "wide = 7777";
    for (int depth = 0; depth < 12; depth++) {
      filter = "n = 1" + (depth % 2 == 0 ? " AND (" : " OR (") + filter + ")";
    }

    assertRefused("SELECT count(*) FROM t WHERE " + filter, Route.PUBLISHED, "noise budget");
  }

  @Test
  void should_refuse_a_filter_that_does_not_fit_in_a_request() {
    String query = "SELECT count(*) FROM t WHERE wide IN (%s7777)";

    assertRefused(query.formatted("1, ".repeat(40)), Route.PUBLISHED, "more than 64");
    assertRefused(query.formatted("1, ".repeat(2047)), Route.AUTO, "too large");
    assertRefused(query.formatted("1, ".repeat(4000)), Route.AUTO, "too large");
  }

  @Test
  void should_fall_back_when_the_dictionaries_have_too_many_combinations() {
    TableBuilder table = new TableBuilder("sparse");
    List.of("a", "b", "c").forEach(column -> table.addColumn(column, ColumnKind.NUMBER));
    IntStream.range(0, 1000).forEach(row -> table.addRow(new Object[] {row, row, row}));
    Parties.SERVICE.publish(table.build());
    String query = "SELECT count(*) FROM sparse WHERE a < 7777 AND b = 7777";

    assertThat(Parties.CLIENT.explain(query, Route.AUTO))
        .contains("Route: contraction", "(a <|> ? AND b = ?)")
        .doesNotContain("7777");
    assertThat(Parties.CLIENT.explain("SELECT count(*) FROM sparse", Route.AUTO))
        .contains("the filter as: TRUE");
    assertThat(Parties.CLIENT.explain(query + " AND c = 1", Route.AUTO))
        .contains("Route: published");
    assertRefused(query + " AND c = 1", Route.CONTRACTION, "too many combinations");
  }

  private static void assertRefused(String sql, Route route, String reason) {
    Parties.CALLS.clear();
    assertThatThrownBy(() -> Parties.CLIENT.ask(sql, route))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("7777")
        .hasNoCause();
    assertThat(Parties.CALLS).doesNotContain(ProviderCall.QUERY, ProviderCall.KEYS);
  }
}
