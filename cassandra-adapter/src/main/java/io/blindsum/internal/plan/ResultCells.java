package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.internal.cql.ResultColumn;
import java.util.HashMap;
import java.util.Map;

/**
 * Which columns of a result hold cells.
 *
 * @param cells by the name that the server gives each in the result
 * @param json whether each row is one JSON document, which has those names as keys
 * @param maxPageSize the most rows to ask for at once
 */
public record ResultCells(Map<CqlIdentifier, CellPlacement> cells, boolean json, int maxPageSize) {
  static final ResultCells CLEAR = new ResultCells(Map.of(), false, Integer.MAX_VALUE);
  private static final int PAGE_BYTES = 4 << 20;

  /** A result that may hold any column of the table, under its own name. */
  static ResultCells wholeRows(ProtectedTable table, boolean json) {
    Map<CqlIdentifier, CellPlacement> cells = new HashMap<>();
    table.encrypted().forEach((name, column) -> cells.put(name, new CellPlacement.Cell(column)));
    return new ResultCells(Map.copyOf(cells), json, pageSize(table.encrypted().values()));
  }

  /** How many rows with these columns make a page of about 4 MB, given short values. */
  public static int pageSize(Iterable<ProtectedColumn> columns) {
    long rowBytes = 0;
    for (ProtectedColumn column : columns) {
      rowBytes += CellFormat.of(column.spec()).cellSize(0);
    }
    return rowBytes == 0 ? Integer.MAX_VALUE : (int) Math.max(1, PAGE_BYTES / rowBytes);
  }

  /** Where the cells are in one of the server's columns. */
  public CellPlacement placementIn(ResultColumn column) {
    CellPlacement none = new CellPlacement.NoCell(column.type());
    if (json) {
      return cells.isEmpty() ? none : new CellPlacement.JsonRow(cells);
    }
    return cells.getOrDefault(column.name(), none);
  }
}
