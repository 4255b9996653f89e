package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.Summand;
import org.jspecify.annotations.Nullable;

/** Writes one column's cells under one header. Implementations are thread-safe. */
interface CellWriter extends AutoCloseable {
  byte[] write(byte[] padded, @Nullable Summand summand, RowKey row);

  @Override
  default void close() {}
}
