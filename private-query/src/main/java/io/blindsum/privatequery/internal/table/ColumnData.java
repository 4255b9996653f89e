package io.blindsum.privatequery.internal.table;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;

/** One column's codes, row by row. Immutable. */
public final class ColumnData {
  private final ColumnInfo info;
  private final long[] codes;
  private final BitSet nulls;
  private final long[] dictionary;

  ColumnData(ColumnInfo info, long[] codes, BitSet nulls) {
    this.info = info;
    this.codes = codes;
    this.nulls = nulls;
    this.dictionary = info.codes().stream().mapToLong(Long::longValue).toArray();
  }

  public ColumnInfo info() {
    return info;
  }

  public boolean isNull(int row) {
    return nulls.get(row);
  }

  /** The code of a row that is not null. */
  public long code(int row) {
    return codes[row];
  }

  /** The row's place in the dictionary, which the column must have. */
  public int entry(int row) {
    return isNull(row) ? dictionary.length : Arrays.binarySearch(dictionary, codes[row]);
  }

  void addTo(MessageDigest digest) {
    ByteBuffer block = ByteBuffer.allocate(1 << 16);
    for (int row = 0; row < codes.length; row++) {
      if (block.remaining() <= Long.BYTES) {
        digest.update(block.flip());
        block.clear();
      }
      block.putLong(codes[row]).put((byte) (isNull(row) ? 1 : 0));
    }
    digest.update(block.flip());
  }
}
