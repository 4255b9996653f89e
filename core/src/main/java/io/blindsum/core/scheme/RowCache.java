package io.blindsum.core.scheme;

import java.util.function.IntFunction;

/**
 * A scheme's precomputed table, which can be built in independent rows, anywhere that the keyring
 * is, and loaded from their bytes. Rows are as secret as keys. Implementations are thread-safe.
 */
public interface RowCache {
  /** Under one keyring and key version, caches with equal names have equal rows. */
  String name();

  int rowCount();

  /** The length of every row, in bytes. */
  int rowLength();

  byte[] buildRow(int index);

  /**
   * Puts the table to use. The caller must authenticate the rows, which are asked for in any order
   * and on any thread. If the table is in use already, not all need be asked for.
   *
   * @throws io.blindsum.core.BlindsumException if they are of another table
   */
  void load(IntFunction<byte[]> rows);
}
