package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.loader.internal.infer.ColumnFormat;
import io.blindsum.policy.ColumnPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A column that a load writes.
 *
 * @param policy null for a plain column, like {@code cells}
 */
public record LoadColumn(
    String name, ColumnFormat spelling, @Nullable ColumnPolicy policy, @Nullable CellFormat cells) {

  /** The type that the application sees. */
  public DataType type() {
    return spelling.type();
  }

  /** Whether encrypting a value may take milliseconds. */
  public boolean sealsSlowly() {
    return cells != null && cells.isSlow();
  }

  /** The bytes that the server stores for a value of this many. */
  public int storedSize(int valueLength) {
    return cells == null ? valueLength : cells.cellSize(valueLength);
  }

  /** The most that it stores under any keyring. */
  public int largestStoredSize(int valueLength) {
    return cells == null ? valueLength : cells.largestCellSize(valueLength);
  }
}
