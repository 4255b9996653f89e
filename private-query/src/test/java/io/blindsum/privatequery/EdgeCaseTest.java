package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableBuilder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.route.Route;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EdgeCaseTest {
  @ParameterizedTest
  @EnumSource(names = {"CONTRACTION", "PUBLISHED"})
  void should_answer_on_an_empty_table_and_on_nulls_alone(Route route) throws SQLException {
    List<String> columns = List.of("x int", "s varchar");
    Judge empty = new Judge("blank", columns, List.of());
    empty.check("SELECT count(*), sum(x), avg(x) FROM blank WHERE x > 1 OR s = 'a'", route);
    empty.check("SELECT s, count(*) FROM blank GROUP BY s", route);

    Judge nulls = new Judge("blank", columns, List.of(new Object[2], new Object[2]));
    nulls.check("SELECT s, count(*), count(s), sum(x) FROM blank GROUP BY s", route);
    nulls.check("SELECT count(*) FROM blank WHERE NOT x = 0 OR s <> 'a'", route);
  }

  @ParameterizedTest
  @EnumSource(names = {"CONTRACTION", "PUBLISHED"})
  void should_compare_and_sum_the_widest_numbers(Route route) throws SQLException {
    Judge judge = column("widest", "decimal(20)", Long.MIN_VALUE, -1L, null, Long.MAX_VALUE);

    judge.check("SELECT count(*), sum(x - 1) FROM widest WHERE x < 0 OR x IS NULL", route);
  }

  @Test
  void should_fall_back_to_the_published_protocol_for_text_with_no_dictionary()
      throws SQLException {
    Judge judge = column("essays", "varchar", "short", "long".repeat(1 << 20), null, "short");

    Answer answer = judge.check("SELECT count(*) FROM essays WHERE x = 'short'", Route.AUTO);

    assertThat(answer.route()).isEqualTo(Route.PUBLISHED);
    assertThat(answer.rows()).containsExactly(List.of(2L));
  }

  @ParameterizedTest
  @EnumSource(names = {"CONTRACTION", "PUBLISHED"})
  void should_not_overflow_on_several_batches_of_the_greatest_digit(Route route) {
    TableBuilder table = new TableBuilder("tall");
    List.of("x", "g", "seven").forEach(column -> table.addColumn(column, ColumnKind.NUMBER));
    for (int row = 0; row < 540_000; row++) {
      table.addRow(new Object[] {row < 10 ? 1 : 0, row % 2, row % 2 == 0 ? 7 : -7});
    }
    Parties.SERVICE.publish(table.build());

    Answer answer = Parties.CLIENT.ask("SELECT sum(seven) FROM tall WHERE x = 0 GROUP BY g", route);

    BigDecimal sum = BigDecimal.valueOf(7 * 269_995);
    assertThat(answer.rows()).containsExactly(List.of(sum), List.of(sum.negate()));
  }

  @Test
  void should_contract_a_dictionary_that_takes_several_ciphertexts() throws SQLException {
    Judge judge = column("many", "int", IntStream.range(-9000, 9000).boxed().toArray());

    judge.check("SELECT count(*), sum(x) FROM many WHERE x NOT BETWEEN -8990 AND 8000", Route.AUTO);
  }

  @Test
  void should_order_by_alias_and_position_and_then_limit() throws SQLException {
    Judge judge = column("ranked", "int", 1, 2, 2, 3, 3, null, 4);

    Answer answer =
        judge.check(
            "SELECT r.x AS k, COUNT(*) FROM ranked r GROUP BY k ORDER BY 2 DESC, k DESC LIMIT 3",
            Route.AUTO);

    assertThat(answer.columns()).containsExactly("k", "count(*)");
  }

  @Test
  void should_read_backslashes_and_blank_lines_as_standard_sql_does() throws SQLException {
    Judge judge = column("slashes", "varchar", "a\\", "a\\'b", "\\\\'", "a\n\n\nb", "a", "b");
    String sql =
        "SELECT x, count(*) FROM slashes\n\n\n"
            + "WHERE x IN ('a\\', 'a\\''b', '\\\\''', 'a\n\n\nb')\n\n\n\nGROUP BY x ORDER BY x";
    assertThat(judge.check(sql, Route.AUTO).rows()).hasSize(4);
  }

  @Test
  void should_take_one_exchange_until_the_table_changes() throws SQLException {
    String sql = "SELECT sum(x) FROM moving WHERE x > 2";
    Judge before = column("moving", "int", 1, 3);
    before.check(sql, Route.AUTO);
    Parties.CALLS.clear();
    before.check(sql, Route.AUTO);
    try (QueryClient restarted = new QueryClient(Parties::exchange, Parties.NOTEBOOK)) {
      restarted.ask(sql, Route.AUTO);
    }
    assertThat(Parties.CALLS).containsExactly(ProviderCall.QUERY, ProviderCall.QUERY);

    Parties.CALLS.clear();
    column("moving", "int", 0, 1, 3).check(sql, Route.AUTO);
    assertThat(Parties.CALLS)
        .containsExactly(ProviderCall.QUERY, ProviderCall.METADATA, ProviderCall.QUERY);
    column("moving", "int", 0, 3, 3, 1).check(sql, Route.AUTO);
    column("moving", "int", 0, 1, 3, 1).check(sql, Route.AUTO);
    new Judge("moving", List.of("y int"), List.<Object[]>of(new Object[] {5}))
        .check("SELECT sum(y) FROM moving", Route.AUTO);
  }

  private static Judge column(String table, String type, Object... values) throws SQLException {
    return new Judge(
        table, List.of("x " + type), Arrays.stream(values).map(x -> new Object[] {x}).toList());
  }
}
