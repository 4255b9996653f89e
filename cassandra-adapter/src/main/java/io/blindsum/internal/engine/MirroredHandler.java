package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.codec.JsonCells;
import io.blindsum.internal.plan.Mirror;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A write to a table that is being migrated: first to the old table, then as its {@link Mirror}
 * says. The call succeeds only once both tables have it. If it fails in between, the tables differ
 * until the application retries or {@code migrate} compares them. One instance runs one {@link
 * Plan.Mirrored}, or a batch that has one.
 */
final class MirroredHandler {
  private final Execution<?> execution;
  private final Engine engine;
  private final long timestamp;
  private final ConsistencyLevel level;
  private final boolean conditional;
  private final Queue<Supplier<CompletionStage<?>>> steps = new ArrayDeque<>();

  /** Encrypts all that will be repeated, so that a refusal comes before anything is sent. */
  MirroredHandler(Execution<?> execution) {
    this.execution = execution;
    this.engine = execution.engine;
    this.timestamp = execution.sharedTimestamp();
    this.level = atLeastQuorum(execution.request.attributes().consistencyInForce());
    this.conditional =
        execution.statements.stream()
            .anyMatch(
                each ->
                    each.plan() instanceof Plan.Mirrored plan && plan.mirror().repeat().isEmpty());
    for (PlannedStatement statement : execution.statements) {
      if (statement.plan() instanceof Plan.Mirrored plan) {
        Mirror mirror = plan.mirror();
        if (conditional) {
          statement.seal(mirror.cells(), engine.ciphers); // Refuses what the new table cannot hold.
          mirror
              .rows()
              .orElseThrow(Mirror::notKeyed)
              .forEach(row -> planCopy(row, statement.arguments()));
        } else {
          planRepeat(mirror.repeat().orElseThrow(), statement);
        }
      }
    }
  }

  /** Repairs compare the tables at a quorum, and would undo a write that a quorum had not seen. */
  private static ConsistencyLevel atLeastQuorum(ConsistencyLevel level) {
    if (level.equals(ConsistencyLevel.ALL) || level.equals(ConsistencyLevel.EACH_QUORUM)) {
      return level;
    } else if (level.equals(ConsistencyLevel.THREE)) {
      return ConsistencyLevel.ALL; // A quorum of three replicas is fewer than was asked for.
    }
    return level.isDcLocal() ? ConsistencyLevel.LOCAL_QUORUM : ConsistencyLevel.QUORUM;
  }

  void start() {
    if (conditional) {
      // Nothing is written unless it can be copied.
      execution.watch();
      execution.after(engine.backend.version5().copy(), ready -> write());
    } else {
      write();
    }
  }

  private void write() {
    if (execution.statements.stream().anyMatch(each -> !each.conditions().isEmpty())) {
      new ConditionalHandler(execution, this::attempt, this::finish).start();
      return;
    }
    execution.watch();
    Supplier<CompletionStage<Page>> write = sealForOldTable();
    outlastingExpiry(
        work -> work.after(write.get(), answer -> mirror(work, answer)), execution::deliver);
  }

  private Supplier<CompletionStage<Page>> sealForOldTable() {
    PlannedStatement first = execution.statements.get(0);
    if (!first.compiled().hasCandidates || execution.isBatch()) {
      Query query = stamped(execution.seal(List.of()));
      return () -> engine.backend.execute(query);
    }
    List<List<Query>> partitions = first.sealRows(timestamp, List.of(), engine.ciphers);
    partitions.forEach(rows -> rows.forEach(this::stamped));
    return () -> PartitionWrites.send(engine.backend, partitions, this::repeatAttributes);
  }

  private Query stamped(Query query) {
    query.attributes().timestamp = timestamp;
    query.attributes().consistency = level;
    return query;
  }

  /** One attempt at a write with conditions on cells. If it applies, it is mirrored at once. */
  private void attempt(Query write, Consumer<Page> judge) {
    outlastingExpiry(
        work ->
            work.after(
                engine.backend.execute(stamped(write)),
                answer -> {
                  if (ConditionalHandler.wasApplied(answer)) {
                    mirror(work, answer);
                  } else {
                    work.complete(answer);
                  }
                }),
        judge);
  }

  private void finish(Page answer) {
    outlastingExpiry(work -> mirror(work, answer), execution::deliver);
  }

  /**
   * Starts work unless the call has ended. Once the old table has been sent the write, only
   * cancelling stops the rest, and expiry does not.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // every outcome reaches the execution
  private void outlastingExpiry(Consumer<StepFuture<Page>> start, Consumer<Page> next) {
    StepFuture<Page> work = new StepFuture<>();
    engine.executor.track(work);
    work.whenComplete(execution.continuation(next, null));
    execution.whenComplete(
        (result, error) -> {
          if (execution.isCancelled()) {
            work.cancel(false);
          }
        });
    try {
      if (execution.isDone()) {
        work.cancel(false);
      } else {
        start.accept(work);
      }
    } catch (RuntimeException e) {
      work.completeExceptionally(e);
    }
  }

  /** Takes the steps that the new table still lacks, and ends with the old table's answer. */
  private void mirror(StepFuture<Page> work, Page answer) {
    Supplier<CompletionStage<?>> step = steps.poll();
    if (step == null) {
      work.complete(answer);
    } else {
      work.after(
          step.get(),
          done -> mirror(work, answer),
          error -> work.completeExceptionally(afterWriting(error)));
    }
  }

  /** A refusal would tell the application that nothing was sent. */
  private static Throwable afterWriting(Throwable error) {
    return error instanceof BlindsumException
        ? new InvalidResultException(
            "The write may have applied, but its row was not copied to the table that is being"
                + " migrated to. "
                + error.getMessage())
        : error;
  }

  private void planRepeat(Template repeat, PlannedStatement statement) {
    RowWrites writes = new RowWrites(repeat, statement.arguments());
    List<List<ByteRow>> partitions = writes.seal(engine.ciphers.codec(repeat), List.of());
    String text = writes.text();
    boolean asText =
        statement.sent() == null
            || (!repeat.statements().isEmpty() && !statement.arguments().hasUnset());
    steps.add(
        () ->
            asText
                ? repeat(partitions, row -> new Query.TextQuery(text, row, repeatAttributes()))
                : engine
                    .preparedTexts
                    .get(text)
                    .thenCompose(
                        sent ->
                            repeat(
                                partitions,
                                row -> new Query.BoundQuery(sent, row, repeatAttributes()))));
  }

  private CompletionStage<Page> repeat(
      List<List<ByteRow>> partitions, Function<ByteRow, Query> query) {
    return PartitionWrites.send(
        engine.backend,
        partitions.stream().map(rows -> rows.stream().map(query).toList()).toList(),
        this::repeatAttributes);
  }

  private Attributes repeatAttributes() {
    Attributes attributes = execution.request.attributes();
    attributes.timestamp = timestamp;
    attributes.consistency = level;
    attributes.routeTo(null);
    return attributes;
  }

  /** Copies even after a write that did not apply, which may be the retry of one that did. */
  private void planCopy(Mirror.WrittenRow row, Arguments arguments) {
    if (engine.ciphers.engine.keyring().isWriter()
        && !row.tables().source().encrypted().isEmpty()) {
      throw new Refusal(
          row.tables().target().label()
              + " is being migrated, so a conditional write must read its row back, which a writer keyring cannot. Drop the condition, or use the full keyring");
    }
    List<ByteBuffer> key;
    try {
      key = keyOf(row, arguments);
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue("the key of " + row.tables().target().label(), e);
    }

    steps.add(
        () ->
            engine.executor.runBlocking(
                () -> engine.mirrorTargets.repairOf(row.tables()).repair(key, level)));
  }

  private static List<ByteBuffer> keyOf(Mirror.WrittenRow row, Arguments arguments) {
    ProtectedTable table = row.tables().target();
    List<CqlIdentifier> names = table.schema().primaryKey();
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    if (row instanceof Mirror.Keyed keyed) {
      for (int i = 0; i < keyed.key().size(); i++) {
        values.add(arguments.evaluate(keyed.key().get(i), table.typeOf(names.get(i))));
      }
    } else {
      Map<CqlIdentifier, String> members = new HashMap<>();
      JsonCells.members(
              table, arguments.evaluate(((Mirror.InDocument) row).document(), DataTypes.TEXT))
          .forEach((name, json) -> members.put(Json.identifier(name), json));
      for (CqlIdentifier name : names) {
        if (members.containsKey(name) || table.schema().partitionKey().contains(name)) {
          values.add(Json.fromJson(table.typeOf(name), members.getOrDefault(name, "null")));
        }
      }
    }
    List<ByteBuffer> key = new ArrayList<>();
    for (ByteBuffer value : values) {
      if (value == null || ByteRow.isUnset(value)) {
        throw new InvalidValueException("a part of it is null or unset");
      }
      key.add(value);
    }
    return key;
  }
}
