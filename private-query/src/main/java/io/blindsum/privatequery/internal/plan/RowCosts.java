package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.Formula;
import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.table.TableInfo;

/** The plain steps and the heap that both routes spend on the public rows. */
final class RowCosts {
  /** While rows are being grouped, a group has a boxed key in a hash map. */
  private static final long GROUP_BYTES = 160;

  private static final long GROUP_COLUMN_BYTES = 96;

  /** Adding to a cell of a cube follows three references, each of which can miss the cache. */
  static final int CELL_STEPS = 8;

  private RowCosts() {}

  /** The steps that search each filtered column's dictionary for one row, two probes to a step. */
  static int ofLookups(TableInfo table, QueryShape shape) {
    return shape.filter().columns().stream()
        .mapToInt(column -> 1 + Sizes.log2(table.column(column).entries()) / 2)
        .sum();
  }

  /** The steps that find one row's group. */
  static int ofGrouping(QueryShape shape) {
    return 3 * shape.groupBy().size();
  }

  /** The steps that evaluate a formula on one row. */
  static int ofFormula(Formula formula) {
    return formula instanceof Formula.Calculation calculation
        ? ofFormula(calculation.left()) + ofFormula(calculation.right())
        : 1;
  }

  static double ofMeasures(QueryShape shape) {
    return shape.measures().stream().mapToInt(RowCosts::ofFormula).sum();
  }

  /** The heap for the groups, and for two numbers of each row. */
  static long groupingBytes(TableInfo table, QueryShape shape) {
    return 2L * Integer.BYTES * table.rows()
        + shape.mostGroups(table) * (GROUP_BYTES + GROUP_COLUMN_BYTES * shape.groupBy().size());
  }
}
