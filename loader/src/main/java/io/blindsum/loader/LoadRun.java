package io.blindsum.loader;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.TablePlan;
import io.blindsum.loader.internal.write.BatchSender;
import io.blindsum.loader.internal.write.EncodedRow;
import io.blindsum.loader.internal.write.InsertStatements;
import io.blindsum.loader.internal.write.LoadCheckpoint;
import io.blindsum.loader.internal.write.Rejects;
import io.blindsum.loader.internal.write.RepeatedKeys;
import io.blindsum.loader.internal.write.RowPass;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a plan, from its checkpoint on. Not thread-safe. */
final class LoadRun {
  private static final long TICK_NANOS = Duration.ofMillis(250).toNanos();
  private static final int REJECTS_TOLD = 5;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

  /**
   * How the rows are written.
   *
   * @param tableIsNew whether the table is known to be empty
   * @param repeats those of all shares, which the first one reports
   * @param idSecrets gives the secret behind a file's generated keys
   */
  record WriteSettings(
      int share,
      int shares,
      int concurrency,
      long maxErrors,
      Path rejects,
      boolean tableIsNew,
      RepeatedKeys repeats,
      Function<TextSource, byte[]> idSecrets) {}

  private final TablePlan plan;
  private final WriteSettings settings;
  private final LoadListener listener;
  private final LoadCheckpoint checkpoint;
  private final InsertStatements inserts;
  private final BatchSender sender;
  private long position;
  private long rejected;
  private long lastTick = System.nanoTime();

  LoadRun(
      CqlSession session,
      TablePlan plan,
      WriteSettings settings,
      LoadCheckpoint checkpoint,
      LoadListener listener) {
    this.plan = plan;
    this.settings = settings;
    this.checkpoint = checkpoint;
    this.listener = listener;
    inserts = new InsertStatements(session, plan);
    sender = new BatchSender(inserts::send, settings.concurrency(), FIRST_PAUSE, this::tick);
  }

  /** Counts the rows that a load would reject, and writes nothing. */
  static long countRejects(TablePlan plan, LoadListener listener) {
    long rejected = 0;
    try (RowPass pass = new RowPass(plan, plan.columns().size())) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        if (item.row() == null) {
          tell(item, ++rejected, listener);
        }
      }
    }
    return rejected;
  }

  private static void tell(RowPass.Item item, long rejected, LoadListener listener) {
    if (rejected <= REJECTS_TOLD) {
      listener.note(item.place() + " is rejected: " + item.reason() + ".");
    }
  }

  LoadSummary run() {
    long start = System.nanoTime();
    long resumeAt = resumePoint();
    boolean statics = plan.hasStaticColumns();
    long resumed = 0;
    // Records before the checkpoint are read again, so that the rejects cover the whole load.
    try (RowPass pass = newPass();
        Rejects rejects = new Rejects(settings.rejects())) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        position = Math.max(item.number(), resumeAt);
        EncodedRow row = item.row();
        if (row == null) {
          reject(item, rejects);
          continue;
        }
        row.overwrites = settings.repeats().mayReplace(row) || !settings.tableIsNew();
        if (item.number() < resumeAt) {
          resumed++;
        } else {
          sender.add(
              row, position, inserts.replicasOf(row), statics ? row.partitionHash : row.keyHash);
        }
      }
      position = plan.rows();
      sender.finish();
    } catch (RuntimeException e) {
      checkpoint.save(sender.firstUnstored(position));
      throw e;
    }
    listener.progress(plan.rows(), plan.rows());
    checkpoint.delete();
    return new LoadSummary(
        sender.written(),
        resumed,
        rejected,
        settings.share() == 0 ? settings.repeats().count() : 0,
        sender.retries(),
        Duration.ofNanos(System.nanoTime() - start),
        rejected > 0 ? List.of(settings.rejects().toString()) : List.of());
  }

  /** Trusts the checkpoint only if its last row is there: the table may have been truncated. */
  private long resumePoint() {
    long records = checkpoint.read();
    EncodedRow last = records == 0 ? null : lastRowBefore(records);
    if (last != null && inserts.isStored(last)) {
      listener.note("Resuming after %,d of %,d rows.".formatted(records, plan.rows()));
      listener.progress(records, plan.rows());
      return records;
    } else if (last != null) {
      listener.note("Starting again, as the table has lost rows since the checkpoint.");
    }
    if (records > 0) {
      checkpoint.delete();
    }
    listener.progress(0, plan.rows());
    return 0;
  }

  private @Nullable EncodedRow lastRowBefore(long records) {
    EncodedRow last = null;
    try (RowPass pass = newPass()) {
      for (RowPass.Item item; (item = pass.next()) != null && item.number() < records; ) {
        last = item.row() != null ? item.row() : last;
      }
    }
    return last;
  }

  private void reject(RowPass.Item item, Rejects rejects) {
    rejects.add(item.file(), item.fields(), item.reason());
    tell(item, ++rejected, listener);
    if (rejected > settings.maxErrors()) {
      sender.finish();
      throw new BlindsumException(
          "Stopped at %s: %,d rejected rows are more than --max-errors allows. They are in %s, and the good rows before them are loaded"
              .formatted(item.place(), rejected, settings.rejects()));
    }
  }

  private void tick() {
    long now = System.nanoTime();
    if (now - lastTick >= TICK_NANOS) {
      lastTick = now;
      long stored = sender.firstUnstored(position);
      checkpoint.save(stored);
      listener.progress(stored, plan.rows());
    }
  }

  private RowPass newPass() {
    return new RowPass(plan, settings.idSecrets(), settings.share(), settings.shares());
  }
}
