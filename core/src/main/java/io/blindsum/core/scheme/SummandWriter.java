package io.blindsum.core.scheme;

import io.blindsum.core.cell.Summand;

/** Writes one column's summands. Implementations are thread-safe. */
public interface SummandWriter extends AutoCloseable {
  /**
   * Writes the summand under a mask that is used once, calls {@link CellDraft#seal}, and then
   * writes the trailer, if there is one. An integer has already been checked against the format's
   * limit.
   */
  void write(Summand summand, CellDraft draft);

  @Override
  default void close() {}
}
