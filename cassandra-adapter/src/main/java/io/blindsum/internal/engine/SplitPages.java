package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.plan.PageLimit;
import io.blindsum.internal.plan.Split;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the page size of one aggregate's requests. Thread-safe.
 *
 * <p>A page of rows is limited by bytes. Those start low and grow while pages come quickly, so that
 * on a thin link a page still comes well within its time-out.
 */
final class SplitPages {
  /** The server reads a page's worth of rows at a time as it folds, so a tiny page would crawl. */
  private static final int LEAST_ROWS = 100;

  private static final int USUAL_ROWS = 5000;
  private static final int FIRST_BYTES = 256 << 10;
  private static final int LEAST_BYTES = 16 << 10;

  /** Up to {@link SplitPacing#MOST_RUNNING} pages are held at once. */
  private static final int MOST_BYTES = 2 << 20;

  private static final int MOST_GROWTH = 4;
  private static final int PAGES_IN_TIMEOUT = 8;

  private final PageSizer rows;
  private final @Nullable PageSizer groups;
  private final int cellRows;
  private final double targetNanos;
  private volatile long bytes = FIRST_BYTES;

  /** Takes a request's time-out, or zero. */
  SplitPages(AggregateCall call, long timeoutNanos) {
    String shape = call.plan().rowShape();
    this.rows = call.engine().pageSizers.of(shape);
    this.groups =
        call.typed().groupsMayBeLarge() ? call.engine().pageSizers.of("groups of " + shape) : null;
    this.cellRows =
        PageLimit.FixedRows.forCells(
                call.plan().encryptedInputs(),
                column -> call.ciphers().of(column).largestCellSize(0))
            .rows();
    this.targetNanos =
        timeoutNanos == 0 ? Double.MAX_VALUE : (double) timeoutNanos / PAGES_IN_TIMEOUT;
  }

  /** The most rows in any page of a split, given the application's page size. */
  static int mostRows(int pageSize) {
    return pageSize < Integer.MAX_VALUE ? Math.max(pageSize, LEAST_ROWS) : USUAL_ROWS;
  }

  int rowsFor(SplitTask task) {
    if (!task.onServer()) {
      return rows.rows(task.pageSize(), bytes);
    }
    int most = Math.min(task.pageSize(), cellRows);
    return groups == null ? most : groups.rows(most, MOST_BYTES);
  }

  /** Learns from a page's rows and bytes, and the time that it took beside its round trip. */
  void saw(SplitTask task, int length, long size, long nanos) {
    if (task.onServer()) {
      if (groups != null) {
        groups.saw(length, size);
      }
      return;
    }
    rows.saw(length, size);
    if (size >= bytes / MOST_GROWTH) {
      double wanted = size * Math.min(MOST_GROWTH, targetNanos / Math.max(1, nanos));
      bytes = (long) Math.max(LEAST_BYTES, Math.min(MOST_BYTES, wanted));
    }
  }

  /** Whether to read a split's first page again, since a larger one may hold a whole partition. */
  boolean wasTooSmall(SplitTask task, Page page, int asked) {
    return !task.onServer()
        && page.pagingState() != null
        && page.rows().size() == asked
        && task.page() == null
        && !(task.split() instanceof Split.TokenRange)
        && rows.wasTooSmall(asked, task.pageSize(), Math.min(bytes, FIRST_BYTES));
  }
}
