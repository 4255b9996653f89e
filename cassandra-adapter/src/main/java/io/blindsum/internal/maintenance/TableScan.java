package io.blindsum.internal.maintenance;

import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One pass over sections of a table. The token ring is cut into equal ranges, which do not depend
 * on the cluster's layout, and each thread has one request in flight.
 */
final class TableScan {
  private static final int RANGE_BITS = 8;
  private static final int RANGES = 1 << RANGE_BITS;
  private static final int PAGE_BYTES = 1 << 20;
  private static final int MOST_ROWS = 1000;
  private static final int FIRST_ROWS = 8;

  private final List<ColumnGroup> sections;
  private final ScanLimits pace;
  private final RowVisitor visitor;
  private final AtomicInteger nextPart = new AtomicInteger();
  private final AtomicInteger doneParts = new AtomicInteger();
  private final AtomicInteger largestRow = new AtomicInteger(1);
  private final AtomicLong rowsSeen = new AtomicLong();
  private final AtomicLong nextTurn = new AtomicLong(System.nanoTime());
  private volatile boolean stopped;

  /** Handles entries, on several threads at once. */
  interface RowVisitor {
    /** Returns false if the entry has a problem, so that a resumed scan meets it again. */
    boolean visit(ColumnGroup section, StoredRow entry);
  }

  TableScan(List<ColumnGroup> sections, ScanLimits pace, RowVisitor visitor) {
    this.sections = sections;
    this.pace = pace;
    this.visitor = visitor;
  }

  /** Visits all that the checkpoint lacks. No thread outlives the call, even if it fails. */
  void run(String phase, ScanCheckpoint checkpoint, MaintenanceListener observer) {
    ExecutorService threads = Executors.newFixedThreadPool(pace.concurrency());
    try {
      Callable<Object> worker = Executors.callable(() -> work(phase, checkpoint, observer));
      for (Future<?> result : threads.invokeAll(Collections.nCopies(pace.concurrency(), worker))) {
        result.get();
      }
    } catch (ExecutionException e) {
      checkpoint.save();
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("Interrupted", e);
    } finally {
      stopped = true;
      threads.shutdownNow();
    }
    checkpoint.delete();
  }

  private void work(String phase, ScanCheckpoint checkpoint, MaintenanceListener observer) {
    int parts = sections.size() * RANGES;
    try {
      int part;
      while (!stopped && (part = nextPart.getAndIncrement()) < parts) {
        if (!checkpoint.isDone(part) && visitRange(sections.get(part / RANGES), part % RANGES)) {
          checkpoint.markDone(part);
        }
        observer.progress(phase, doneParts.incrementAndGet(), parts);
      }
    } catch (RuntimeException | Error e) {
      stopped = true;
      throw e;
    }
  }

  private boolean visitRange(ColumnGroup section, int range) {
    long width = 1L << (Long.SIZE - RANGE_BITS);
    long first = Long.MIN_VALUE + range * width;
    boolean clean = true;
    ByteBuffer next = null;
    do {
      ColumnGroup.RowPage page = section.page(first, first + (width - 1), pageSize(), next);
      largestRow.accumulateAndGet(page.largestRow(), Math::max);
      rowsSeen.addAndGet(page.entries().size());
      for (StoredRow entry : page.entries()) {
        if (stopped) {
          return false;
        }
        awaitTurn();
        clean &= visitor.visit(section, entry);
      }
      next = page.next();
    } while (next != null);
    return clean;
  }

  /**
   * The policy does not say how large old cells are, and a lattice cell has 131 KB. So pages start
   * small, and grow only as far as the rows seen so far allow.
   */
  private int pageSize() {
    long rows = Math.min(FIRST_ROWS + rowsSeen.get() / 4, PAGE_BYTES / largestRow.get());
    int most = pace.rowsPerSecond() == 0 ? MOST_ROWS : Math.min(MOST_ROWS, pace.rowsPerSecond());
    return (int) Math.max(1, Math.min(rows, most));
  }

  private void awaitTurn() {
    if (pace.rowsPerSecond() > 0) {
      long now = System.nanoTime();
      long gap = TimeUnit.SECONDS.toNanos(1) / pace.rowsPerSecond();
      long turn = nextTurn.updateAndGet(last -> (last - now > 0 ? last : now) + gap) - gap;
      RowQueries.pause(Duration.ofNanos(turn - now));
    }
  }
}
