package io.blindsum.loader.internal.write;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadSummary;
import io.blindsum.loader.internal.read.Source;
import io.blindsum.loader.internal.table.TablePlan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a plan, from its checkpoint on. Not thread-safe. */
public final class Transfer {
  private static final long TICK_NANOS = Duration.ofMillis(250).toNanos();
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

  /**
   * How the rows are written.
   *
   * @param tableIsNew whether the table is known to be empty
   * @param idSecrets gives the secret behind a file's generated keys
   */
  public record Settings(
      int share,
      int shares,
      int concurrency,
      long maxErrors,
      Path rejects,
      boolean tableIsNew,
      Function<Source, byte[]> idSecrets) {}

  private final TablePlan plan;
  private final Settings settings;
  private final LoadListener listener;
  private final Checkpoint checkpoint;
  private final Inserts inserts;
  private final Sender sender;
  private long position;
  private long lastTick = System.nanoTime();

  public Transfer(
      CqlSession session,
      TablePlan plan,
      Settings settings,
      Checkpoint checkpoint,
      LoadListener listener) {
    this.plan = plan;
    this.settings = settings;
    this.checkpoint = checkpoint;
    this.listener = listener;
    inserts = new Inserts(session, plan);
    sender = new Sender(inserts::send, settings.concurrency(), FIRST_PAUSE, this::tick);
  }

  /** Finds the rows that a load would reject or overwrite, and writes nothing. */
  public static Findings rehearse(TablePlan plan, LoadListener listener) {
    Function<Source, byte[]> unkeyed = Source::digest;
    Findings findings = newFindings(plan, listener);
    try (RowPass pass = new RowPass(plan, unkeyed, 0, 1)) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        if (item.row() == null) {
          findings.reject(item);
        } else {
          findings.checkKey(item, item.row());
        }
      }
    }
    findings.checkOtherSlices(() -> new RowPass(plan, unkeyed, 0, 1));
    return findings;
  }

  public LoadSummary run() {
    long start = System.nanoTime();
    long resumeAt = resumePoint();
    boolean statics = plan.hasStaticColumns();
    Findings findings = newFindings(plan, listener);
    long resumed = 0;
    // Records before the checkpoint are read again, so that the findings cover the whole load.
    try (RowPass pass = newPass();
        Rejects rejects = new Rejects(settings.rejects())) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        position = Math.max(item.number(), resumeAt);
        EncodedRow row = item.row();
        if (row == null) {
          reject(item, rejects, findings);
          continue;
        }
        row.overwrites = findings.checkKey(item, row) || !settings.tableIsNew();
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
    findings.checkOtherSlices(this::newPass);
    checkpoint.delete();
    return new LoadSummary(
        sender.written(),
        resumed,
        findings.rejected(),
        findings.repeated(),
        sender.retries(),
        Duration.ofNanos(System.nanoTime() - start),
        findings.rejected() > 0 ? List.of(settings.rejects().toString()) : List.of());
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

  private void reject(RowPass.Item item, Rejects rejects, Findings findings) {
    rejects.add(item.file(), item.fields(), item.reason());
    findings.reject(item);
    if (findings.rejected() > settings.maxErrors()) {
      sender.finish();
      throw new BlindsumException(
          "Stopped at %s: %,d rejected rows are more than --max-errors allows. They are in %s, and the good rows before them are loaded"
              .formatted(item.place(), findings.rejected(), settings.rejects()));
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

  private static Findings newFindings(TablePlan plan, LoadListener listener) {
    long memory = Math.min(Runtime.getRuntime().maxMemory() / 3, 1L << 32);
    return new Findings(plan.generatesKey() ? 0 : plan.rows(), memory, listener::note);
  }
}
