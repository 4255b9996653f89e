package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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

  final Deadline deadline;

  /** Those of the request's statements that are rewritten. */
  List<PlannedStatement> statements = List.of();

  private boolean sealsSlowly;
  private boolean admitted;
  private @Nullable Replanner replanner;

  Execution(Engine engine, Request<T> request) {
    this.engine = engine;
    this.request = request;
    this.timestamp = request.takeTimestamp();
    this.deadline = new Deadline(engine.executor.clock, this);
  }

  Replanner replanner() {
    if (replanner == null) {
      replanner =
          new Replanner(
              engine,
              this,
              fetch -> {
                engine.executor.unplanned.admit(request, fetch);
                watch();
              });
    }
    return replanner;
  }

  /**
   * Notes that there is more to wait for than one query: the deadline now covers it all, and a
   * closing session waits for it.
   */
  void watch() {
    engine.executor.track(this);
    deadline.enforce();
  }

  /** Has all further steps run in the {@link WriteQueue}. */
  void sealsSlowly() {
    sealsSlowly = true;
  }

  /** Takes a place in that queue, or throws if it is full. */
  void admit() {
    if (!admitted) {
      engine.executor.writes.admit(this);
      admitted = true;
    }
  }

  boolean isBatch() {
    return request.batchType().isPresent() || statements.get(0).rewrite().batch();
  }

  /** The timestamp for a write that is sent in parts, which the server would stamp one by one. */
  long sharedTimestamp() {
    return timestamp != Attributes.NO_TIMESTAMP
        ? timestamp
        : ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  /** Runs a step off the caller's and the backend's threads. */
  void onWorker(Runnable step) {
    deadline.enforce();
    if (sealsSlowly) {
      engine.executor.runWrite(this, step);
    } else {
      engine.executor.run(this, step);
    }
  }

  /** Waits for a stage, and runs the next step on a worker. */
  <S> void onWorkerAfter(CompletionStage<S> stage, Consumer<S> step) {
    watch();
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
      PlannedStatement only = statements.get(0);
      // With candidates, this is a batch or has a condition, and so is one query all the same.
      return only.compiled().hasCandidates
          ? only.sealRows(timestamp, expected, engine.ciphers).get(0).get(0)
          : only.seal(timestamp, expected, engine.ciphers);
    }
    Attributes attributes = request.attributes();
    attributes.timestamp = timestamp;
    List<Invocation> invocations = request.statements();
    List<Query> queries = new ArrayList<>(invocations.size());
    int firstCondition = 0;
    int next = 0;
    for (PlannedStatement statement : statements) {
      invocations
          .subList(next, statement.position())
          .forEach(plain -> queries.add(plain.unchanged()));
      next = statement.position() + 1;
      statement
          .sealRows(timestamp, expected.subList(firstCondition, expected.size()), engine.ciphers)
          .forEach(queries::addAll);
      firstCondition += statement.conditions().size();
      if (statement.compiled().hasEncryptedPartitionKey) {
        attributes.routeTo(null);
      }
      if (queries.size() + invocations.size() - next > RowWrites.MOST_ROWS) {
        throw new Refusal(
            "With a write for each row that IN names, this batch has more than "
                + RowWrites.MOST_ROWS
                + " statements. Split it");
      }
    }
    invocations.subList(next, invocations.size()).forEach(plain -> queries.add(plain.unchanged()));
    return new Query.BatchQuery(batchType.getAsInt(), queries, attributes);
  }

  /** Sends a query and goes on with its answer. A failure ends the execution. */
  void send(Query query, Consumer<Page> answered) {
    if (!isDone()) { // It may have expired while it was being encrypted.
      during(engine.backend.execute(query, continuation(answered, null)));
    }
  }

  /** Ends the execution with the decrypted rows of an answer. */
  void deliver(Page answer) {
    deliver(answer, new ByteRow());
  }

  /** The same for a read that was sent with these values. */
  void deliver(Page answer, ByteRow sent) {
    if (answer.columns().isEmpty()) {
      finish(answer, engine);
      return;
    }
    // A batch has rows only if it is conditional, and then all its statements are on one table.
    ResultCodec result = statements.get(0).compiled().results.get(answer.columns());
    if (result.opensQuickly(answer)) {
      finish(result.open(answer, sent), engine);
    } else {
      onWorker(() -> finish(result.open(answer, sent), engine));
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
