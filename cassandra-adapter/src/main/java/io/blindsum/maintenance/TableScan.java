package io.blindsum.maintenance;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.blindsum.internal.backend.RangeScan;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.RowQueries;
import io.blindsum.internal.rows.StoredRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One pass over groups of a table. The token ring is cut into equal ranges, which do not depend on
 * the cluster's layout, and each thread has one request in flight.
 */
final class TableScan {
  private static final int RANGE_BITS = 8;
  private static final int RANGES = 1 << RANGE_BITS;

  private static final int MOST_ROWS = 1000;

  private final List<ColumnGroup> groups;
  private final ScanLimits limits;
  private final RowVisitor visitor;

  private final AtomicInteger doneParts = new AtomicInteger();

  private final AtomicLong nextTurn = new AtomicLong(System.nanoTime());
  private volatile boolean stopped;

  /** Handles entries, on several threads at once. */
  interface RowVisitor {
    /** Returns false if the entry has a problem, so that a resumed scan meets it again. */
    boolean visit(ColumnGroup group, StoredRow entry);
  }

  TableScan(List<ColumnGroup> groups, ScanLimits limits, RowVisitor visitor) {
    this.groups = groups;
    this.limits = limits;
    this.visitor = visitor;
  }

  /** Visits all that the checkpoint lacks. No thread outlives the call, even if it fails. */
  void run(String phase, ScanCheckpoint checkpoint, MaintenanceListener listener) {
    ExecutorService threads = Executors.newFixedThreadPool(limits.concurrency());
    int parts = groups.size() * RANGES;
    Function<Integer, RangeScan.Progress<Integer, Void>> visit =
        part -> {
          if (!checkpoint.isDone(part) && visitRange(groups.get(part / RANGES), part % RANGES)) {
            checkpoint.markDone(part);
          }
          listener.progress(phase, doneParts.incrementAndGet(), parts);
          return new RangeScan.Progress<>(List.of(), List.of());
        };
    RangeScan<Integer, Void> scan =
        new RangeScan<>(
            part -> completedFuture(part).thenApplyAsync(visit, threads), limits.concurrency());
    IntStream.range(0, parts).forEach(part -> scan.add(part, this));
    try {
      scan.next().get();
      checkpoint.delete();
    } catch (ExecutionException | InterruptedException e) {
      // The threads end after the row at hand, and only then is the checkpoint final.
      scan.fail(e);
      stopped = true;
      threads.shutdown();
      awaitEnd(threads);
      checkpoint.save();
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : RowQueries.interrupted(e);
    } finally {
      threads.shutdown();
    }
  }

  /** Waits through interrupts. The Guava of drivers before 4.19 has no method for that. */
  private static void awaitEnd(ExecutorService threads) {
    boolean interrupted = false;
    while (!threads.isTerminated()) {
      try {
        threads.awaitTermination(1, TimeUnit.DAYS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean visitRange(ColumnGroup group, int range) {
    long width = 1L << (Long.SIZE - RANGE_BITS);
    long first = Long.MIN_VALUE + range * width;
    // No key has the least token.
    Split.TokenRange tokens =
        new Split.TokenRange(range == 0 ? first : first - 1, first + (width - 1));
    boolean clean = true;
    ByteBuffer next = null;
    do {
      ColumnGroup.RowPage page = group.page(tokens, mostRows(), next);

      for (StoredRow entry : page.entries()) {
        if (stopped) {
          return false;
        }
        awaitTurn();
        clean &= visitor.visit(group, entry);
      }
      next = page.next();
    } while (next != null);
    return clean;
  }

  private int mostRows() {
    return limits.rowsPerSecond() == 0 ? MOST_ROWS : Math.min(MOST_ROWS, limits.rowsPerSecond());
  }

  private void awaitTurn() {
    if (limits.rowsPerSecond() > 0) {
      long now = System.nanoTime();
      long gap = TimeUnit.SECONDS.toNanos(1) / limits.rowsPerSecond();
      long turn = nextTurn.updateAndGet(last -> (last - now > 0 ? last : now) + gap) - gap;
      RowQueries.pause(Duration.ofNanos(turn - now));
    }
  }
}
