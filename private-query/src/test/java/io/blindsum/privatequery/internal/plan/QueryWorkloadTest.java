package io.blindsum.privatequery.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.privatequery.internal.query.AnalystQuery;
import io.blindsum.privatequery.internal.query.SqlText;
import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableBuilder;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvKey;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryWorkloadTest {
  private static final TableData TABLE = table();

  private final BoundedStore<Object, Object> prepared = new BoundedStore<>(1 << 28, matrix -> {});

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CONTRACTION | SELECT sum(x) FROM t WHERE wide > 5 AND x < 9 GROUP BY g
          PUBLISHED   | SELECT sum(x) FROM t WHERE x < 9 OR g = 1 GROUP BY g
          """)
  void should_count_beforehand_what_is_then_done(Route route, String sql) {
    WorkMeter meter = new WorkMeter(() -> {});
    QueryWorkload workload = plan(sql, route).workload(1, false);

    answer(sql, route, meter);

    for (WorkUnit unit : WorkUnit.values()) {
      double planned = workload.count(unit);
      assertThat((double) meter.counted(unit))
          .as(unit.name())
          .isBetween(0.8 * planned - 2, 1.1 * planned + 2);
    }
    assertThat(meter.fractionOf(workload)).isBetween(0.8, 0.99);
  }

  @Test
  void should_stop_while_it_prepares_a_table_and_keep_nothing() {
    String sql = "SELECT sum(x) FROM t WHERE wide > 5";
    WorkMeter meter =
        new WorkMeter(
            () -> {
              throw new CancellationException();
            });

    assertThatThrownBy(() -> answer(sql, Route.CONTRACTION, meter))
        .isInstanceOf(CancellationException.class);
    assertThat(plan(sql, Route.CONTRACTION).isPrepared(TABLE, prepared)).isFalse();

    answer(sql, Route.CONTRACTION, new WorkMeter(() -> {}));
    assertThat(plan(sql, Route.CONTRACTION).isPrepared(TABLE, prepared)).isTrue();
  }

  private void answer(String sql, Route route, WorkMeter meter) {
    AnalystQuery query = SqlText.parse(sql).bind(TABLE.info());
    QueryPlan plan = plan(sql, route);
    try (BfvKey key = new BfvKey(plan.parameters(), BfvKey.newSecret(plan.parameters()));
        BfvEvaluator evaluator =
            BfvEvaluator.read(plan.parameters(), ByteBuffer.wrap(key.evaluationKeys()))) {
      List<BfvCiphertext> questions =
          plan.questions(query.cuts()).stream()
              .map(slots -> key.encrypt(slots, plan.level()))
              .toList();
      plan.answer(TABLE, questions, evaluator.observed(meter::countOperation), prepared, meter);
    }
  }

  private static QueryPlan plan(String sql, Route route) {
    return RoutePlanner.plan(TABLE.info(), SqlText.parse(sql).bind(TABLE.info()).shape(), route);
  }

  private static TableData table() {
    TableBuilder table = new TableBuilder("t");
    List.of("wide", "x", "g").forEach(column -> table.addColumn(column, ColumnKind.NUMBER));
    Random random = new Random(1);
    for (int row = 0; row < 20_000; row++) {
      table.addRow(new Object[] {random.nextInt(2000), random.nextInt(16), random.nextInt(4)});
    }
    return table.build();
  }
}
