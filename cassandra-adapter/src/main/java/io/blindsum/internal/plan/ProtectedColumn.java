package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.policy.ColumnPolicy;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An encrypted column of one table.
 *
 * @param label {@code keyspace.table.column} in CQL's spelling, and whether that is in the old
 *     table of a migration. It is unique within a session
 * @param type the application's type, with the fields of its user-defined types filled in
 * @param wholeKey whether the column alone is the partition key, which may not be empty
 * @param key what its cells are bound to, in the base table's order; nothing under equality
 */
public record ProtectedColumn(
    String label,
    CqlIdentifier name,
    DataType type,
    ColumnPolicy policy,
    ColumnSpec spec,
    boolean wholeKey,
    List<KeyColumn> key) {
  /** A column's label. It picks the cipher, so the two tables of a migration must not share one. */
  public static String label(String table, CqlIdentifier column, boolean oldTable) {
    return table + "." + CqlNames.cql(column) + (oldTable ? " in the old table" : "");
  }

  /** What a table's record holds of this column. */
  public ColumnRecord record() {
    return ColumnRecord.of(spec, type);
  }

  /** The records of some columns, by name. */
  public static Map<CqlIdentifier, ColumnRecord> records(Collection<ProtectedColumn> columns) {
    Map<CqlIdentifier, ColumnRecord> records = new HashMap<>();
    columns.forEach(column -> records.put(column.name(), column.record()));
    return records;
  }

  /** The longest of some columns' keys, with which the others start. */
  static List<KeyColumn> keyOf(Collection<ProtectedColumn> columns) {
    return columns.stream()
        .map(ProtectedColumn::key)
        .max(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }

  /**
   * The column that opens a stored cell of a table, whether or not the policy agrees with the cell
   * on {@code equality}. It is for checks and migrations, and must not seal.
   */
  public ProtectedColumn asStored(ByteBuffer cell, Schema.Table table) {
    CellHeader header = CellHeader.of(cell);
    boolean equality = header.kind() == CellHeader.EQUALITY;
    ColumnSpec.Builder stored = ColumnSpec.builder(spec.context(), spec.cqlType());
    return new ProtectedColumn(
        label + (equality ? " with equality" : " without equality"),
        name,
        type,
        policy,
        (equality ? stored.equality(header.keyVersion()) : stored).build(),
        wholeKey,
        equality ? List.of() : KeyColumn.binding(name, table));
  }

  /** The column in a table, or in a view of {@code base}. */
  ProtectedColumn in(Schema.Table table, Schema.Table base) {
    boolean alone = table.partitionKey().equals(List.of(name));
    return new ProtectedColumn(
        label,
        name,
        type,
        policy,
        spec,
        alone,
        policy.equality() ? List.of() : KeyColumn.binding(name, base));
  }
}
