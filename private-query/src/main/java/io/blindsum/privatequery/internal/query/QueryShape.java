package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.TableInfo;
import java.math.BigInteger;
import java.util.List;

/**
 * All that the provider learns of a query. Immutable.
 *
 * @param measures the formulas to sum in each group, over the rows that pass the filter
 */
public record QueryShape(Filter filter, List<Integer> groupBy, List<Formula> measures) {
  /** Returns a number that the groups do not exceed. */
  public int mostGroups(TableInfo table) {
    long groups = 1;
    for (int column : groupBy) {
      groups = Math.min(groups * table.column(column).entries(), Math.max(1, table.rows()));
    }
    return (int) groups;
  }

  /** Returns for each measure the most bits that a sum of so many rows can have, unscaled. */
  public List<Integer> mostBits(TableInfo table, int rows) {
    return measures.stream()
        .map(measure -> measure.bound(table).unscaledValue())
        .map(bound -> bound.multiply(BigInteger.valueOf(rows)).bitLength())
        .toList();
  }
}
