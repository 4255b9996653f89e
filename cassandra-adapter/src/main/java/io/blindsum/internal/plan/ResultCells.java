package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.cql.Term;
import java.util.HashMap;
import java.util.Map;

/**
 * Which columns of a result hold cells.
 *
 * @param cells by the name that the server gives each in the result
 * @param json whether the client makes each row one JSON document
 * @param givenKey the terms that give the partition key, where the statement has it and the result
 *     need not
 */
public record ResultCells(
    Map<CqlIdentifier, CellPlacement> cells,
    boolean json,
    PageLimit pageLimit,
    Map<CqlIdentifier, Term> givenKey) {
  static final ResultCells CLEAR = new ResultCells(Map.of(), false, PageLimit.NONE, Map.of());
  private static final String HIDDEN = "blindsum key ";

  /** A result that may hold any column of the table, under its own name. */
  static ResultCells wholeRows(ProtectedTable table) {
    Map<CqlIdentifier, CellPlacement> cells = new HashMap<>();
    table.encrypted().forEach((name, column) -> cells.put(name, new CellPlacement.Cell(column)));
    return new ResultCells(Map.copyOf(cells), false, PageLimit.NONE, Map.of());
  }

  /** Where the cells are in one of the server's columns. */
  public CellPlacement placementIn(ResultColumn column) {
    CellPlacement cell = cells.get(column.name());
    return cell != null ? cell : new CellPlacement.NoCell(column.type());
  }

  /** The name under which a result has a column of the key that the application does not see. */
  public static CqlIdentifier hiddenName(CqlIdentifier column) {
    return CqlIdentifier.fromInternal(HIDDEN + column.asInternal());
  }

  public static boolean isHidden(CqlIdentifier name) {
    return name.asInternal().startsWith(HIDDEN);
  }
}
