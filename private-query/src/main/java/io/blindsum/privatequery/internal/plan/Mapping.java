package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.Filter;
import io.blindsum.privatequery.internal.query.SecretThreshold;
import io.blindsum.privatequery.internal.table.ColumnData;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.internal.table.TableInfo;
import java.util.List;

/** A table of at most 256 secret truths, in which each row looks up one public index. Immutable. */
sealed interface Mapping {
  int BITS = 8;
  int MOST_SIZE = 1 << BITS;

  /** The index of a row that is false whatever the table holds. */
  int NONE = -1;

  int size(TableInfo table);

  int indexOf(TableData table, int row);

  boolean truth(TableInfo table, List<SecretThreshold> cuts, int index);

  /** A column's greatest code less its least, as an unsigned number. */
  static long span(ColumnInfo column) {
    return column.greatest() - column.least();
  }

  /** The mapping of a query with no WHERE. */
  record Always() implements Mapping {
    @Override
    public int size(TableInfo table) {
      return 1;
    }

    @Override
    public int indexOf(TableData table, int row) {
      return 0;
    }

    @Override
    public boolean truth(TableInfo table, List<SecretThreshold> cuts, int index) {
      return true;
    }
  }

  /** Any filter on one column that is so narrow that its codes, and null after them, all fit. */
  record WholeColumn(int column, Filter filter) implements Mapping {
    static boolean fits(ColumnInfo column) {
      return Long.compareUnsigned(span(column), MOST_SIZE - (column.nullable() ? 1 : 0)) < 0;
    }

    @Override
    public int size(TableInfo table) {
      return (int) span(table.column(column)) + (table.column(column).nullable() ? 2 : 1);
    }

    @Override
    public int indexOf(TableData table, int row) {
      ColumnData data = table.column(column);
      return (int)
          (data.isNull(row) ? span(data.info()) + 1 : data.code(row) - data.info().least());
    }

    @Override
    public boolean truth(TableInfo table, List<SecretThreshold> cuts, int index) {
      ColumnInfo info = table.column(column);
      Long code = index > span(info) ? null : Long.valueOf(info.least() + index);
      return filter.test(leaf -> cuts.get(leaf.index()).holds(code));
    }
  }

  /** IS NULL or IS NOT NULL on a wide column. */
  record Nullness(Filter.Leaf leaf) implements Mapping {
    @Override
    public int size(TableInfo table) {
      return 2;
    }

    @Override
    public int indexOf(TableData table, int row) {
      return table.column(leaf.column()).isNull(row) ? 1 : 0;
    }

    @Override
    public boolean truth(TableInfo table, List<SecretThreshold> cuts, int index) {
      SecretThreshold cut = cuts.get(leaf.index());
      return index == 1 ? cut.whenNull() : cut.at();
    }
  }

  /**
   * One byte of a comparison on a wide column, whose codes are counted from its least.
   *
   * @param place the byte's place, from the lowest
   * @param tie whether it tells that the byte equals the pivot's, or else that the comparison holds
   *     by this byte, given that all higher ones tie
   */
  record Digit(Filter.Leaf leaf, int place, boolean tie) implements Mapping {
    @Override
    public int size(TableInfo table) {
      long rest = span(table.column(leaf.column())) >>> (BITS * place);
      return Long.compareUnsigned(rest, MOST_SIZE) < 0 ? (int) rest + 1 : MOST_SIZE;
    }

    @Override
    public int indexOf(TableData table, int row) {
      ColumnData data = table.column(leaf.column());
      return data.isNull(row) ? NONE : digit(data.info(), data.code(row));
    }

    @Override
    public boolean truth(TableInfo table, List<SecretThreshold> cuts, int index) {
      SecretThreshold cut = cuts.get(leaf.index());
      int pivot = digit(table.column(leaf.column()), cut.pivot());
      if (index == pivot) {
        return tie || (place == 0 && cut.at());
      }
      return !tie && (index < pivot ? cut.below() : cut.above());
    }

    private int digit(ColumnInfo column, long code) {
      return (int) ((code - column.least()) >>> (BITS * place)) & (MOST_SIZE - 1);
    }
  }
}
