package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.StepFuture;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Request}: the future that its caller holds, and the steps that all handlers
 * share. One step runs at a time, on any thread.
 */
final class Execution<T> extends StepFuture<T> {
  final Engine engine;
  final Request<T> request;

  /** Taken at the call, so that writes keep their order however long each takes to encrypt. */
  final long timestamp;

  /** Those of the request's statements that are rewritten. */
  List<PlannedStatement> statements = List.of();

  Execution(Engine engine, Request<T> request) {
    this.engine = engine;
    this.request = request;
    this.timestamp = request.takeTimestamp();
  }

  boolean isBatch() {
    return request.batchType().isPresent() || statements.get(0).rewrite().batch();
  }

  /** Runs a step off the caller's and the backend's threads. */
  void onWorker(Runnable step) {
    engine.executor.run(this, step);
  }

  /** Waits for a stage, and runs the next step on a worker. A closing session waits for both. */
  <S> void onWorkerAfter(CompletionStage<S> stage, Consumer<S> step) {
    engine.executor.track(this);
    after(stage, result -> onWorker(() -> step.accept(result)));
  }

  /** The handler of {@link Plan.Plain}. */
  void forward() {
    after(request.forward(timestamp), this::complete, super::completeExceptionally);
  }

  /**
   * Encrypts the values, and makes the query to send.
   *
   * @param expected the cells for the conditions of all statements, in order
   */
  Query seal(List<@Nullable ByteBuffer> expected) {
    OptionalInt batchType = request.batchType();
    if (batchType.isEmpty()) {
      return statements.get(0).seal(timestamp, expected, engine.ciphers);
    }
    Attributes attributes = request.attributes();
    attributes.timestamp = timestamp;
    List<Invocation> invocations = request.statements();
    List<Query> queries = new ArrayList<>(invocations.size());
    int firstCondition = 0;
    for (PlannedStatement statement : statements) {
      invocations
          .subList(queries.size(), statement.position())
          .forEach(plain -> queries.add(plain.unchanged()));
      queries.add(
          statement.seal(
              timestamp, expected.subList(firstCondition, expected.size()), engine.ciphers));
      firstCondition += statement.conditions().size();
      if (statement.compiled().hasEncryptedPartitionKey) {
        attributes.routeTo(null);
      }
    }
    invocations
        .subList(queries.size(), invocations.size())
        .forEach(plain -> queries.add(plain.unchanged()));
    return new Query.BatchQuery(batchType.getAsInt(), queries, attributes);
  }

  /** Sends a query and goes on with its answer. A failure ends the execution. */
  void send(Query query, Consumer<Page> answered) {
    during(engine.backend.execute(query, continuation(answered, null)));
  }

  /** Ends the execution with the decrypted rows of an answer. */
  void deliver(Page answer) {
    if (answer.columns().isEmpty()) {
      finish(answer, engine);
      return;
    }
    // A batch has rows only if it is conditional, and then all its statements are on one table.
    CompiledPlan.ResultCodec result = statements.get(0).compiled().results.get(answer.columns());
    if (result.rows().opensQuickly(answer.rows())) {
      finish(result.open(answer), engine);
    } else {
      onWorker(() -> finish(result.open(answer), engine));
    }
  }

  void finish(Page page, Cursor cursor) {
    complete(request.resultOf(page, cursor));
  }

  @Override
  public boolean completeExceptionally(Throwable error) {
    return super.completeExceptionally(request.failureOf(error));
  }
}
