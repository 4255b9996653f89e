package io.blindsum.loader.internal.write;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A row as CQL bytes, in the order of the plan's columns. */
public final class EncodedRow {
  final @Nullable ByteBuffer[] values;

  /**
   * What the row counts for in the server's limit on batches, at most unless it has collections.
   */
  int weight;

  public long partitionHash;
  public long keyHash;

  /**
   * Whether its nulls may have a value to erase. If not, they are left out and make no tombstone.
   */
  public boolean overwrites = true;

  EncodedRow(int columns) {
    values = new ByteBuffer[columns];
  }
}
