package io.blindsum.privatequery.internal.table;

import java.util.List;

/**
 * A snapshot of a table. Immutable.
 *
 * @param hash the hash of the metadata's bytes, which every query must quote
 */
public record TableData(TableInfo info, String hash, List<ColumnData> columns) {
  public ColumnData column(int index) {
    return columns.get(index);
  }
}
