package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.Filter;
import io.blindsum.privatequery.internal.query.SecretThreshold;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.internal.table.TableInfo;
import java.util.List;

/** Numbers every combination of some columns' dictionary entries. Immutable. */
record DictionaryGrid(TableInfo table, List<Integer> columns) {
  /** The number of combinations, or {@link Integer#MAX_VALUE} if there are more. */
  int size() {
    long size = 1;
    for (int column : columns) {
      size = Math.min(size * table.column(column).entries(), Integer.MAX_VALUE);
    }
    return (int) size;
  }

  int pointOf(TableData data, int row) {
    int point = 0;
    for (int column : columns) {
      point = point * table.column(column).entries() + data.column(column).entry(row);
    }
    return point;
  }

  /** Whether a comparison on one of the columns holds at a point. */
  boolean holds(Filter.Leaf leaf, List<SecretThreshold> cuts, int point) {
    int rest = point;
    for (int index = columns.size() - 1; columns.get(index) != leaf.column(); index--) {
      rest /= table.column(columns.get(index)).entries();
    }
    ColumnInfo column = table.column(leaf.column());
    return cuts.get(leaf.index()).holds(column.codeOfEntry(rest % column.entries()));
  }
}
