package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.EncryptedResultException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.plan.Mirror;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A write to a table that is being migrated: first to the old table, then as its {@link Mirror}
 * says. The call succeeds only once both tables have it. If it fails in between, the tables differ
 * until the application retries or {@code migrate} compares them. One instance runs one job.
 */
final class DualWrite {
  private final Sender sender;
  private final MirrorTargets targets;
  private final Job job;
  private final long timestamp;
  private final ConsistencyLevel level;
  private final StepFuture<AsyncResultSet> result;
  private final Queue<Supplier<CompletionStage<?>>> steps = new ArrayDeque<>();

  /** Encrypts all that will be repeated, so that a refusal comes before anything is sent. */
  DualWrite(
      Sender sender, MirrorTargets targets, Job job, long timestamp, StepFuture<AsyncResultSet> result) {
    this.sender = sender;
    this.targets = targets;
    this.job = job;
    // Left to the server, the two tables would get different timestamps.
    this.timestamp =
        timestamp != Statement.NO_DEFAULT_TIMESTAMP
            ? timestamp
            : ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    this.level = atLeastQuorum(DriverStatements.consistency(job.source(), sender.session().getContext()));
    this.result = result;
    boolean conditional =
        job.parts().stream()
            .flatMap(part -> part.plan().mirror().stream())
            .anyMatch(mirror -> mirror.repeat().isEmpty());
    for (Part part : job.parts()) {
      Mirror mirror = part.plan().mirror().orElse(null);
      if (mirror != null && conditional) {
        part.arguments().bind(mirror.cells()); // Refuses what the stored table could not hold.
        mirror.rows().orElseThrow(Mirror::notKeyed).forEach(row -> planCopy(row, part.arguments()));
      } else if (mirror != null) {
        planRepeat(mirror.repeat().orElseThrow(), part);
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
    sender.workers().track(result);
    sender.send(
        job,
        sender.encrypt(job, timestamp, List.of()).setConsistencyLevel(level),
        result,
        answer -> proceed(answer, Sender.rowsOf(answer)));
  }

  private void proceed(AsyncResultSet answer, List<Row> rows) {
    Supplier<CompletionStage<?>> step = steps.poll();
    if (step == null) {
      sender.deliver(job, answer, rows, result);
    } else {
      result.after(
          step.get(),
          done -> proceed(answer, rows),
          error -> result.completeExceptionally(afterWriting(error)));
    }
  }

  /** A refusal would tell the application that nothing was sent. */
  private static Throwable afterWriting(Throwable error) {
    return error instanceof BlindsumException
        ? new EncryptedResultException(
            "The write may have applied, but its row was not copied to the table that is being"
                + " migrated to. "
                + error.getMessage())
        : error;
  }

  private void planRepeat(Template repeat, Part part) {
    CqlSession session = sender.session();
    @Nullable ByteBuffer[] values = part.arguments().bind(repeat);
    DriverStatements attributes = new DriverStatements(job.source(), timestamp, 0, null, null);
    if (part.prepared() == null) {
      steps.add(
          () ->
              session.executeAsync(
                  attributes.simple(repeat.text(), values).setConsistencyLevel(level)));
    } else {
      steps.add(
          () ->
              targets
                  .prepared(repeat)
                  .thenCompose(
                      sent ->
                          session.executeAsync(
                              attributes
                                  .bound(sent, values, session.getContext())
                                  .setConsistencyLevel(level))));
    }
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

    steps.add(() -> targets.repairOf(table).repair(key, level));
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
      arguments
          .members(((Mirror.InDocument) row).document(), table)
          .forEach((name, json) -> members.put(Json.identifier(name), json));
      for (CqlIdentifier name : names) {
        if (members.containsKey(name) || table.schema().partitionKey().contains(name)) {
          values.add(Json.fromJson(table.typeOf(name), members.getOrDefault(name, "null")));
        }
      }
    }
    List<ByteBuffer> key = new ArrayList<>();
    for (ByteBuffer value : values) {
      if (value == null || Arguments.isUnset(value)) {
        throw new InvalidValueException("a part of it is null or unset");
      }
      key.add(value);
    }
    return key;
  }
}
