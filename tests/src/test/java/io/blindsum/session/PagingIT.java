package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PagingState;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.paging.OffsetPager;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages of decrypted rows, and both kinds of saved paging state. */
class PagingIT {
  private static final List<Integer> ALL = IntStream.range(0, 25).map(i -> i * i).boxed().toList();

  private static Shop shop;

  @BeforeAll
  static void fillTable() {
    shop =
        new Shop(
            "tables.\"KS.log\" { owner { type = text, equality = true }, n { type = int } }",
            "CREATE TABLE log (owner text, seq int, n int, PRIMARY KEY (owner, seq))");
    for (int i = 0; i < ALL.size(); i++) {
      shop.session.execute("INSERT INTO log (owner, seq, n) VALUES ('ann', ?, ?)", i, ALL.get(i));
    }
  }

  @AfterAll
  static void dropTable() {
    shop.close();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void should_resume_from_a_saved_state_in_another_session(boolean prepared, boolean safe) {
    ResultSet first = shop.session.execute(select(shop.session, prepared, "ann"));
    List<Integer> read = new ArrayList<>();
    while (first.getAvailableWithoutFetching() > 0) {
      read.add(first.one().getInt("n"));
    }
    assertThat(read).hasSize(10);
    ExecutionInfo info = first.getExecutionInfo();

    try (CqlSession other = shop.open(Shop.driver(), shop.settings())) {
      Statement<?> again = select(other, prepared, "ann");
      ResultSet rest =
          other.execute(
              safe
                  ? again.setPagingState(
                      PagingState.fromString(info.getSafePagingState().toString()), other)
                  : again.setPagingState(info.getPagingState()));
      rest.forEach(row -> read.add(row.getInt("n")));
      assertThat(rest.getExecutionInfos()).hasSize(2);
    }

    assertThat(read).isEqualTo(ALL);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void should_match_a_safe_state_to_its_own_statement_on_every_page(boolean prepared) {
    Statement<?> ann = select(shop.session, prepared, "ann");
    ResultSet result = shop.session.execute(ann);
    result.all();
    PagingState second = result.getExecutionInfos().get(1).getSafePagingState();

    assertThat(second.matches(ann, shop.session)).isTrue();
    assertThat(second.matches(select(shop.session, prepared, "bo"), shop.session)).isFalse();
    assertThat(result.getExecutionInfos().get(2).getSafePagingState()).isNull();
  }

  @Test
  void should_serve_the_drivers_offset_pager() {
    OffsetPager.Page<Row> page =
        new OffsetPager(4).getPage(shop.session.execute(select(shop.session, true, "ann")), 3);

    assertThat(page.getElements()).map(row -> row.getInt("n")).isEqualTo(ALL.subList(8, 12));
  }

  private static Statement<?> select(CqlSession session, boolean prepared, String owner) {
    String cql = "SELECT n FROM log WHERE owner = ?";
    Statement<?> select =
        prepared ? session.prepare(cql).bind(owner) : SimpleStatement.newInstance(cql, owner);
    return select.setPageSize(10);
  }
}
