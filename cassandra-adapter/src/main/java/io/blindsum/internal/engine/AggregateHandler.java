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
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Plan.Aggregate} on an {@link AggregatePager}, and hands its pages back. */
final class AggregateHandler implements Cursor {
  private final Engine engine;
  private final AggregatePager pager;
  private final AtomicBoolean continued = new AtomicBoolean();

  private AggregateHandler(Engine engine, AggregatePager pager) {
    this.engine = engine;
    this.pager = pager;
  }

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
            engine.modeOf(execution.request.attributes()),
            values,
            statement.arguments()::evaluate,
            engine);
    new AggregateHandler(engine, new AggregatePager(call)).deliver(execution);
  }

  /** The pager goes on once. A second call starts again from the paging state. */
  @Override
  public <T> CompletionStage<T> execute(Request<T> next) {
    if (continued.getAndSet(true)) {
      return engine.execute(next);
    }
    Execution<T> execution = new Execution<>(engine, next);
    execution.deadline.lift();
    execution.onWorker(() -> deliver(execution));
    return execution;
  }

  private void deliver(Execution<?> execution) {
    execution.deadline.lift(); // The pager may run for as long as it makes progress.
    execution.after(
        pager.next(),
        page -> execution.finish(page, new AggregateHandler(engine, pager)),
        error ->
            execution.completeExceptionally(
                error instanceof BlindsumException && !(error instanceof Refusal)
                    ? new InvalidResultException(String.valueOf(error.getMessage()))
                    : error));
  }
}
