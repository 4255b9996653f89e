package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.internal.plan.BoundedStore;
import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.plan.WorkMeter;
import io.blindsum.privatequery.internal.query.SqlText;
import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableBuilder;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvKey;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreparedStoreTest {
  @Test
  void should_count_the_groups_that_are_kept_with_a_matrix() {
    TableBuilder builder = new TableBuilder("t");
    builder.addColumn("id", ColumnKind.NUMBER);
    IntStream.range(0, 20_000).forEach(row -> builder.addRow(new Object[] {row}));
    TableData table = builder.build();
    BfvParameters parameters = RoutePlanner.parameters(Route.CONTRACTION);
    List<Object> dropped = new ArrayList<>();
    // Each matrix has under 1 MB of plaintexts, and over 2 MB of groups.
    BoundedStore<Object, Object> store = new BoundedStore<>(5 << 20, dropped::add);

    try (BfvKey key = new BfvKey(parameters, BfvKey.newSecret(parameters));
        BfvEvaluator evaluator =
            BfvEvaluator.read(parameters, ByteBuffer.wrap(key.evaluationKeys()))) {
      for (String sum : List.of("sum(2)", "sum(2)", "sum(3)")) {
        SqlText sql = SqlText.parse("SELECT " + sum + " FROM t GROUP BY id");
        QueryPlan plan =
            RoutePlanner.plan(table.info(), sql.bind(table.info()).shape(), Route.CONTRACTION);
        BfvCiphertext question = key.encrypt(plan.questions(List.of()).get(0), plan.level());
        plan.answer(table, List.of(question), evaluator, store, new WorkMeter(() -> {}));
      }
    }
    assertThat(dropped).hasSize(1);
  }
}
