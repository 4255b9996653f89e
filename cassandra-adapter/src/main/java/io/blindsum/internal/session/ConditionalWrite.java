package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.EncryptedResultException;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.plan.ClientCondition;
import io.blindsum.internal.plan.Refusal;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A write whose IF clause tests encrypted columns. One instance runs one job. */
final class ConditionalWrite {
  /*
   * The cells are read at SERIAL and the conditions are evaluated here. If all hold, the write is
   * sent on the condition that each column still has the very bytes that were read. So it applies
   * only in a state where the application's conditions hold.
   *
   * If one does not hold, the write is sent all the same, expecting bytes that no cell has. It cannot
   * apply, and the server answers with the row that a plain table would have given.
   *
   * A write that did not apply is final if the server saw the cells that were read, or cells for
   * which a condition is false. Otherwise another writer came between, and it is tried again. A batch
   * learns what the server saw by reading again, so it can miss a cell that went from null to a value
   * and back meanwhile. It then reports a write as not applied, which is true and safe to retry.
   */

  /** A retry means that another writer succeeded, so this is reached only on a very hot row. */
  private static final int MAX_ATTEMPTS = 1000;

  private static final ByteBuffer NO_CELL = randomBytes();

  private final Sender sender;
  private final Job job;
  private final long timestamp;
  private final StepFuture<AsyncResultSet> result;
  private final List<EvaluatedCondition> conditions = new ArrayList<>();
  private final List<SimpleStatement> reads = new ArrayList<>();
  private int attempts;

  ConditionalWrite(Sender sender, Job job, long timestamp, StepFuture<AsyncResultSet> result) {
    this.sender = sender;
    this.job = job;
    this.timestamp = timestamp;
    this.result = result;
    for (Part part : job.parts()) {
      for (ClientCondition guard : part.plan().guards()) {
        conditions.add(new EvaluatedCondition(guard, part.arguments()));
        reads.add(serialRead(guard, part.arguments()));
      }
    }
  }

  void start() {
    sender.workers().track(result);
    read(new ArrayList<>(), this::attempt);
  }

  private SimpleStatement serialRead(ClientCondition guard, Arguments arguments) {
    @Nullable ByteBuffer[] key = arguments.bind(guard.read());
    if (Arrays.stream(key).anyMatch(Arguments::isUnset)) {
      throw new Refusal("Invalid unset value in the WHERE clause of a conditional write");
    }
    Statement<?> source = job.source();
    ConsistencyLevel serial = DriverStatements.serialConsistency(source, sender.session().getContext());
    return new DriverStatements(source, Statement.NO_DEFAULT_TIMESTAMP, 1, null, null)
        .simple(guard.read().text(), key)
        .setPagingState((ByteBuffer) null)
        .setConsistencyLevel(serial)
        .setIdempotent(true)
        .setTracing(false);
  }

  /** Reads the cells that {@code cells} still lacks, and hands all of them on. */
  private void read(List<@Nullable ByteBuffer> cells, Consumer<List<@Nullable ByteBuffer>> next) {
    if (cells.size() == reads.size()) {
      sender.workers().run(result, () -> next.accept(cells));
      return;
    }
    result.after(
        sender.session().executeAsync(reads.get(cells.size())),
        page -> {
          Row row = page.one();
          cells.add(row == null ? null : row.getBytesUnsafe(0));
          read(cells, next);
        });
  }

  private void attempt(List<@Nullable ByteBuffer> cells) {
    if (++attempts > MAX_ATTEMPTS) {
      throw new EncryptedResultException(
          conditions.get(0).guard().column().label()
              + " changed during each of "
              + MAX_ATTEMPTS
              + " attempts to test it. The write was not applied");
    }
    List<@Nullable ByteBuffer> expected =
        holdFor(cells) ? cells : Collections.nCopies(cells.size(), NO_CELL);
    sender.send(
        job,
        sender.encrypt(job, timestamp, expected),
        result,
        answer -> sender.workers().run(result, () -> judge(cells, answer)));
  }

  private void judge(List<@Nullable ByteBuffer> cells, AsyncResultSet answer) {
    boolean applied = answer.wasApplied();
    List<Row> rows = Sender.rowsOf(answer);
    if (applied) {
      sender.deliver(job, answer, rows, result);
    } else if (!job.isBatch()) {
      List<@Nullable ByteBuffer> seen = new ArrayList<>();
      conditions.forEach(condition -> seen.add(cellOf(rows.get(0), condition)));
      settle(seen, seen.equals(cells) || !holdFor(seen), answer, rows);
    } else {
      // A batch's answer does not say which row belongs to which condition, so read them again.
      read(new ArrayList<>(), now -> settle(now, now.equals(cells), answer, rows));
    }
  }

  private void settle(
      List<@Nullable ByteBuffer> now, boolean isFinal, AsyncResultSet answer, List<Row> rows) {
    if (isFinal) {
      sender.deliver(job, answer, rows, result);
    } else {
      attempt(now);
    }
  }

  /** The server leaves the columns out where there is no such row. */
  private static @Nullable ByteBuffer cellOf(Row row, EvaluatedCondition condition) {
    int index = row.getColumnDefinitions().firstIndexOf(condition.guard().column().name());
    return index < 0 ? null : row.getBytesUnsafe(index);
  }

  private boolean holdFor(List<@Nullable ByteBuffer> cells) {
    for (int i = 0; i < cells.size(); i++) {
      EvaluatedCondition condition = conditions.get(i);
      if (!condition.holdsFor(sender.cells().open(condition.guard().column(), cells.get(i)))) {
        return false;
      }
    }
    return true;
  }

  private static ByteBuffer randomBytes() {
    byte[] bytes = new byte[16];
    new SecureRandom().nextBytes(bytes);
    return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
  }
}
