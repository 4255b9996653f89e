package io.blindsum.core.internal.cell;

/** Opens one column's cells of one header. Implementations are thread-safe. */
interface CellReader {
  /**
   * Authenticates the whole cell and returns its padded value. It neither changes nor keeps the
   * array.
   */
  byte[] read(byte[] cell, RowKey row);
}
