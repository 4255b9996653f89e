package io.blindsum.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Plan.Aggregate} on an {@link AggregatePager}, and hands its pages back. */
final class AggregateHandler {
  private AggregateHandler() {}

  static void start(Execution<?> execution, Plan.Aggregate plan) {
    PlannedStatement statement = execution.statements.get(0);
    TypedPlan known = statement.compiled().typed;
    if (known != null) {
      execution.onWorker(() -> run(execution, known));
      return;
    }
    execution.onWorkerAfter(
        statement.sent() != null
            ? completedFuture(statement.sent())
            : execution.engine.backend.prepare(
                plan.rewrite().template().text(), execution.request.attributes()),
        sent -> {
          TypedPlan typed = new TypedPlan(plan.select(), sent.resultColumns());
          statement.compiled().typed = typed;
          run(execution, typed);
        });
  }

  private static void run(Execution<?> execution, TypedPlan typed) {
    Engine engine = execution.engine;
    PlannedStatement statement = execution.statements.get(0);
    List<Parameter> parameters = statement.rewrite().template().parameters();
    ByteRow sealed = statement.sealValues(List.of());
    Map<Parameter, @Nullable ByteBuffer> values = new HashMap<>();
    for (int i = 0; i < sealed.size(); i++) {
      values.put(parameters.get(i), sealed.get(i));
    }
    AggregateCall call =
        new AggregateCall(
            typed,
            () -> statement.attributes(sealed, engine.ciphers),
            engine.modeOf(statement.compiled().plan, execution.request.attributes()),
            values,
            statement.arguments()::evaluate,
            typed.rows.bind(statement.arguments()::evaluate),
            engine);
    deliver(execution, new AggregatePager(call));
  }

  private static void deliver(Execution<?> execution, AggregatePager pager) {
    execution.deadline.lift(); // The pager may run for as long as it makes progress.
    execution.after(
        pager.next(),
        page ->
            execution.finish(
                page, new ResumingCursor(execution.engine, next -> deliver(next, pager))),
        error ->
            execution.completeExceptionally(
                error instanceof BlindsumException && !(error instanceof Refusal)
                    ? new InvalidResultException(String.valueOf(error.getMessage()))
                    : error));
  }
}
