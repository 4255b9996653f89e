package io.blindsum.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Server mode over a group that has one cell more than a sum may cover, between two small ones. */
class LongSumsIT {
  private static final int LARGE = 25_001;
  private static final int WRITES_IN_FLIGHT = 32;

  /** Its digits are as large as a cell's can be. */
  private static final long VALUE = -555_555_555_555L;

  @AutoClose private static BothModes sessions;

  @BeforeAll
  static void load() {
    sessions = new BothModes("\"KS.t\".v { type = bigint, scheme = ckks }");
    sessions.server.execute(
        "CREATE TABLE t (p int, g int, id int, v bigint, PRIMARY KEY (p, g, id))");
    PreparedStatement insert =
        sessions.server.prepare("INSERT INTO t (p, g, id, v) VALUES (0, ?, ?, ?)");
    sessions.server.execute(insert.bind(0, 0, 1L));
    sessions.server.execute(insert.bind(2, 0, 2L));
    Queue<CompletableFuture<?>> writes = new ArrayDeque<>();
    for (int id = 0; id < LARGE; id++) {
      if (writes.size() == WRITES_IN_FLIGHT) {
        writes.remove().join();
      }
      writes.add(sessions.server.executeAsync(insert.bind(1, id, VALUE)).toCompletableFuture());
    }
    writes.forEach(CompletableFuture::join);
  }

  @Test
  void should_cut_a_partition() {
    Row row = sessions.server.execute("SELECT sum(v), count(v) FROM t WHERE p = 0").one();

    assertThat(row.getLong(0)).isEqualTo(LARGE * VALUE + 3);
    assertThat(row.getLong(1)).isEqualTo(LARGE + 2);
  }

  @Test
  void should_cut_a_group_of_a_scan_and_give_each_group_once() {
    assertThat(sessions.server.execute("SELECT g, sum(v), avg(v) FROM t GROUP BY p, g").all())
        .extracting(row -> row.getInt(0), row -> row.getLong(1), row -> row.getLong(2))
        .containsExactly(tuple(0, 1L, 1L), tuple(1, LARGE * VALUE, VALUE), tuple(2, 2L, 2L));
  }

  @Test
  void should_read_what_cannot_be_cut() {
    Row row =
        sessions.server.execute("SELECT sum(v) FROM t WHERE p = 0 AND (g, id) > (0, 0)").one();

    assertThat(row.getLong(0)).isEqualTo(LARGE * VALUE + 2);
  }

  @Test
  void should_go_up_to_the_limit_beside_an_aggregate_that_takes_one_request() {
    sessions.server.execute(
        "CREATE FUNCTION same(x int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return x;'");
    String query = "SELECT sum(v), same(max(id)) FROM t WHERE p = 0 AND g = 1";

    assertThat(sessions.server.execute(query + " AND id > 0").one().getLong(0))
        .isEqualTo((LARGE - 1) * VALUE);
    assertThatThrownBy(() -> sessions.server.execute(query).one())
        .hasMessageContainingAll("too many cells", "in a statement of its own");
  }
}
