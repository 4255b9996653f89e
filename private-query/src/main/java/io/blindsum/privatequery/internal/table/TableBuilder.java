package io.blindsum.privatequery.internal.table;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.privatequery.internal.wire.Sha256;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects columns and then rows. Not thread-safe. */
public final class TableBuilder {
  private final String name;
  private final List<ColumnBuilder> columns = new ArrayList<>();
  private final Map<String, String> omitted = new TreeMap<>();
  private int rows;

  public TableBuilder(String name) {
    this.name = name;
  }

  public void addColumn(String column, ColumnKind kind) {
    if (rows > 0) {
      throw new BlindsumException("Add column " + column + " before the first row.");
    } else if (columns.stream().anyMatch(other -> other.name().equals(column))) {
      throw new BlindsumException("There is a column " + column + " already.");
    }
    columns.add(new ColumnBuilder(column, kind));
  }

  /** Notes a column that is not served, so that a query on it can say why. */
  void omit(String column, String reason) {
    omitted.put(column, reason);
  }

  /** Adds a row, or nothing if a value does not suit its column. */
  public void addRow(@Nullable Object[] values) {
    if (values.length != columns.size()) {
      throw new BlindsumException(
          "A row has %d values, but %s has %d columns."
              .formatted(values.length, name, columns.size()));
    } else if (rows == TableInfo.MOST_ROWS) {
      throw new BlindsumException(name + " has more than " + TableInfo.MOST_ROWS + " rows.");
    }
    for (int index = 0; index < values.length; index++) {
      columns.get(index).check(values[index]);
    }
    for (int index = 0; index < values.length; index++) {
      columns.get(index).add(values[index]);
    }
    rows++;
  }

  public TableData build() {
    Map<String, String> reasons = new TreeMap<>(omitted);
    for (ColumnBuilder column : columns) {
      if (column.overflowed()) {
        reasons.put(column.name(), "its numbers do not fit in 64 bits at one scale");
      }
    }
    List<ColumnData> served =
        columns.parallelStream()
            .filter(column -> !column.overflowed())
            .map(ColumnBuilder::build)
            .toList();
    MessageDigest digest = Primitives.sha256();
    served.forEach(column -> column.addTo(digest));
    TableInfo info =
        new TableInfo(
            name,
            rows,
            served.stream().map(ColumnData::info).toList(),
            Collections.unmodifiableMap(reasons),
            HexFormat.of().formatHex(digest.digest()));
    return new TableData(info, Sha256.hex(info.toBytes()), served);
  }
}
