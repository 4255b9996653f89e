package io.blindsum.internal.plan;

import java.util.function.ToIntFunction;

/** What keeps a read's pages from being too large. */
public sealed interface PageLimit {
  /** Leaves the page size to the application. */
  PageLimit NONE = new FixedRows(Integer.MAX_VALUE);

  /** The sizes of earlier rows of this shape, which names the table and the selectors. */
  record SizesSeen(String shape) implements PageLimit {}

  /**
   * A number of rows. It suits a read that folds rows, where the page size is also how many the
   * server reads at a time, so that starting small would make it crawl.
   */
  record FixedRows(int rows) implements PageLimit {
    private static final int CELL_BYTES = 4 << 20;

    /** As many rows as have 4 MB of cells in these columns. */
    public static FixedRows forCells(
        Iterable<ProtectedColumn> columns, ToIntFunction<ProtectedColumn> cellSize) {
      long rowBytes = 0;
      for (ProtectedColumn column : columns) {
        rowBytes += cellSize.applyAsInt(column);
      }
      return new FixedRows(
          rowBytes == 0 ? Integer.MAX_VALUE : (int) Math.max(1, CELL_BYTES / rowBytes));
    }
  }
}
