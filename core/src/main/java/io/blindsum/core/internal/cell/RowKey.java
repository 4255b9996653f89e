package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The key of the row that a cell belongs to, as the end of the cell's associated data. Cells of
 * format 1 and equality cells ignore it. Immutable.
 */
public final class RowKey {
  /** For where no row is known. A cell that must be bound neither seals nor opens under it. */
  public static final RowKey NONE = new RowKey(new byte[0]);

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private final byte[] bytes;

  private RowKey(byte[] bytes) {
    this.bytes = bytes;
  }

  /**
   * Takes each key column's canonical bytes in the table's order, and moves no position. A table
   * with COMPACT STORAGE may lack its last ones, which are null.
   */
  public static RowKey of(@Nullable ByteBuffer... columns) {
    int length = 0;
    for (ByteBuffer column : columns) {
      length += Integer.BYTES + (column == null ? 0 : column.remaining());
    }
    byte[] joined = new byte[length];
    int end = 0;
    for (ByteBuffer column : columns) {
      INTS.set(joined, end, column == null ? -1 : column.remaining());
      end += Integer.BYTES;
      if (column != null) {
        column.get(column.position(), joined, end, column.remaining());
        end += column.remaining();
      }
    }
    return new RowKey(joined);
  }

  /** What a randomised cell with this header has of the key in its associated data. */
  byte[] boundBy(CellHeader header) {
    if (header.format() == CellHeader.UNBOUND) {
      return NONE.bytes;
    } else if (bytes.length == 0) {
      throw new BlindsumException(
          "its cells are bound to their rows, and the row's key is missing");
    }
    return bytes;
  }
}
