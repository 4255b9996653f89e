package io.blindsum.internal.backend;

import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Chooses how many rows of one shape to ask for, so that a page stays within some bytes.
 * Thread-safe.
 *
 * <p>Cassandra counts a page in rows, and nothing tells their size beforehand. So the first page is
 * small, no page is more than 16 times the longest so far, and all follow the sizes seen.
 */
public final class PageSizer {
  /** The bytes of a page that is read alone. */
  public static final int PAGE_BYTES = 4 << 20;

  public static final int FIRST_ROWS = 8;

  private static final int GROWTH = 16;

  /** What a value costs beside its bytes. */
  private static final int VALUE_OVERHEAD = 16;

  private volatile long mostRows = FIRST_ROWS;
  private volatile long rowBytes = 1;

  /** The rows to ask for, which are at least one and at most those wanted. */
  public int rows(int wanted, long bytes) {
    return (int) Math.max(1, Math.min(Math.min(wanted, mostRows), bytes / rowBytes));
  }

  /** Learns from a page. */
  public void saw(Page page) {
    if (page.pagingState() != null || page.rows().size() >= FIRST_ROWS) {
      saw(page.rows().size(), bytesIn(page.rows()));
    }
  }

  /**
   * Learns from a page of so many rows and bytes. Larger rows count at once, smaller ones slowly.
   */
  public synchronized void saw(int rows, long bytes) {
    if (rows > 0) {
      long mean = Math.max(1, bytes / rows);
      rowBytes = Math.max(mean, (3 * rowBytes + mean) / 4);
      mostRows = Math.max(mostRows, (long) GROWTH * rows);
    }
  }

  /**
   * Whether a page that has more behind it turned out much smaller than it could be. Asking again
   * from the same place keeps a page one request, which shows a partition at one moment.
   */
  public boolean wasTooSmall(int asked, int wanted, long bytes) {
    int now = rows(wanted, bytes);
    return now > asked && (now == wanted || now / 2 >= asked);
  }

  /** What some rows count as. */
  public static long bytesIn(List<ByteRow> rows) {
    long bytes = 0;
    for (ByteRow row : rows) {
      bytes += bytesIn(row);
    }
    return bytes;
  }

  public static long bytesIn(ByteRow row) {
    long bytes = (long) VALUE_OVERHEAD * row.size();
    for (ByteBuffer value : row.array()) {
      bytes += value == null ? 0 : value.remaining();
    }
    return bytes;
  }
}
