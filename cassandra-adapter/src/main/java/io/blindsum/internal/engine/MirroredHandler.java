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
  private final Queue<Supplier<CompletionStage<?>>> steps = new ArrayDeque<>();
  private final StepFuture<Page> bothTables = new StepFuture<>();

  /** Encrypts all that will be repeated, so that a refusal comes before anything is sent. */
  MirroredHandler(Execution<?> execution) {
    this.execution = execution;
    this.engine = execution.engine;
    this.timestamp = execution.sharedTimestamp();
    this.level = atLeastQuorum(execution.request.attributes().consistencyInForce());
    boolean conditional =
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

  /**
   * Once the old table has been sent the write, only cancelling stops the rest, and expiry does
   * not.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // every outcome reaches the execution
  void start() {
    execution.watch();
    Query query = execution.seal(List.of());
    query.attributes().timestamp = timestamp;
    query.attributes().consistency = level;
    engine.executor.track(bothTables);
    bothTables.whenComplete(execution.continuation(execution::deliver, null));
    execution.whenComplete(
        (result, error) -> {
          if (execution.isCancelled()) {
            bothTables.cancel(false);
          }
        });
    try {
      if (execution.isDone()) {
        bothTables.cancel(false);
      } else {
        bothTables.after(engine.backend.execute(query), this::proceed);
      }
    } catch (RuntimeException e) {
      bothTables.completeExceptionally(e);
    }
  }

  private void proceed(Page answer) {
    Supplier<CompletionStage<?>> step = steps.poll();
    if (step == null) {
      bothTables.complete(answer);
    } else {
      bothTables.after(
          step.get(),
          done -> proceed(answer),
          error -> bothTables.completeExceptionally(afterWriting(error)));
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
    ProtectedTable table = row.table();
    List<ByteBuffer> key;
    try {
      key = keyOf(row, arguments);
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue("the key of " + table.label(), e);
    }

    steps.add(
        () ->
            engine.executor.runBlocking(
                () -> engine.mirrorTargets.repairOf(table).repair(key, level)));
  }

  private static List<ByteBuffer> keyOf(Mirror.WrittenRow row, Arguments arguments) {
    ProtectedTable table = row.table();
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
