package io.blindsum.privatequery.internal.query;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.TableInfo;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;

/**
 * Finds the columns that a statement names.
 *
 * @param qualifier the name that may stand before a column's
 */
record ColumnResolver(TableInfo table, String qualifier) {
  static final int NONE = -1;

  /** Returns the column that the expression is, or {@link #NONE}. */
  int find(Expression expression) {
    if (!(SqlText.withoutParentheses(expression) instanceof Column column)
        || column.getArrayConstructor() != null
        || (column.getTableName() != null
            && !SqlText.identifier(column.getTableName()).equals(qualifier))) {
      return NONE;
    }
    String name = SqlText.identifier(column.getColumnName());
    String reason = table.omitted().get(name);
    if (reason != null) {
      throw new BlindsumException("Column " + name + " is not served, because " + reason + ".");
    }
    return table.columns().stream().map(ColumnInfo::name).toList().indexOf(name);
  }

  /** Says what is wrong, and lists the columns. */
  BlindsumException unknown(String fault) {
    List<String> names = table.columns().stream().map(ColumnInfo::name).toList();
    return new BlindsumException(
        "%s. The columns of %s are: %s.".formatted(fault, table.name(), String.join(", ", names)));
  }
}
