package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.TablePropertiesException;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.SchemaChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Plan.Definition}: plans it again from a fresh schema, sends it, and then makes the
 * records follow.
 */
final class DefinitionHandler {
  private DefinitionHandler() {}

  static void start(Execution<?> execution, Plan.Definition plan) {
    Engine engine = execution.engine;
    Runnable refresh =
        () -> {
          if (plan.change() instanceof SchemaChange.OfTable altered) {
            engine.backend.readIfHidden(altered.stored());
          }
          engine.backend.refreshSchema();
        };
    PreparedPlan prepared = execution.statements.get(0).invocation().prepared();
    CqlIdentifier keyspace = prepared != null ? prepared.keyspace : execution.request.keyspace();
    execution.onWorkerAfter(
        engine.executor.runBlocking(refresh), fresh -> send(execution, keyspace));
  }

  private static void send(Execution<?> execution, @Nullable CqlIdentifier keyspace) {
    Engine engine = execution.engine;
    PlannedStatement first = execution.statements.get(0);
    CompiledPlan compiled = engine.plans.plan(first.invocation().text(), keyspace);
    SchemaChange change = ((Plan.Definition) compiled.plan).change();
    // It goes as text, which holds the record as it is now, even if it was prepared.
    execution.statements =
        List.of(new PlannedStatement(0, first.invocation(), compiled, null, first.arguments()));
    if (execution.isDone()) {
      return;
    }
    execution.after(
        engine.backend.execute(execution.seal(List.of())),
        answer ->
            execution.after(
                engine.executor.runBlocking(() -> engine.records.follow(change)),
                followed -> execution.deliver(answer),
                error ->
                    execution.completeExceptionally(
                        new InvalidResultException(
                            "The schema was changed, but a table's record was not. Run `blindsum check --record`. "
                                + error.getMessage()))),
        error -> execution.completeExceptionally(TablePropertiesException.explain(error)));
  }
}
