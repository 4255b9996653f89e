package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.aggregate.AggregateSelect;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of a result hold cells.
 *
 * @param cells by the name that the server gives each in the result
 * @param json whether each row is one JSON document, which has those names as keys
 * @param maxPageSize the most rows to ask for at once
 * @param aggregate how the client makes the result, if the template is only prepared, never run
 */
public record ResultCells(
    Map<CqlIdentifier, Field> cells,
    boolean json,
    int maxPageSize,
    @Nullable AggregateSelect aggregate) {
  /** A result with no cells. */
  public static final ResultCells CLEAR = new ResultCells(Map.of(), false, Integer.MAX_VALUE);

  private static final int PAGE_BYTES = 4 << 20;

  /** The server's rows are the result. */
  public ResultCells(Map<CqlIdentifier, Field> cells, boolean json, int maxPageSize) {
    this(cells, json, maxPageSize, null);
  }

  /** A result column that holds a cell, and whether the application asked for it as JSON text. */
  public record Field(ProtectedColumn column, boolean asJson) {}

  /** A result that may hold any column of the table, under its own name. */
  static ResultCells wholeRows(ProtectedTable table, boolean json) {
    Map<CqlIdentifier, Field> cells = new HashMap<>();
    table.encrypted().forEach((name, column) -> cells.put(name, new Field(column, false)));
    return new ResultCells(Map.copyOf(cells), json, pageSize(table.encrypted().values()));
  }

  /** The result of a write: the rows that failed its condition, which the server never pages. */
  static ResultCells ofCondition(ProtectedTable table) {
    return new ResultCells(wholeRows(table, false).cells(), false, Integer.MAX_VALUE);
  }

  /** How many rows with these columns make a page of about 4 MB, given short values. */
  public static int pageSize(Iterable<ProtectedColumn> columns) {
    long rowBytes = 0;
    for (ProtectedColumn column : columns) {
      rowBytes += column.spec().cellSize(0);
    }
    return rowBytes == 0 ? Integer.MAX_VALUE : (int) Math.max(1, PAGE_BYTES / rowBytes);
  }
}
