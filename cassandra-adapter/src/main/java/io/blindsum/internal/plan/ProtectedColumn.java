package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.policy.ColumnPolicy;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An encrypted column of one table.
 *
 * @param label {@code keyspace.table.column} in CQL's spelling, unique within a session
 * @param type the application's type, with the fields of its user-defined types filled in
 * @param wholeKey whether the column alone is the partition key, which may not be empty
 */
public record ProtectedColumn(
    String label,
    CqlIdentifier name,
    DataType type,
    ColumnPolicy policy,
    ColumnSpec spec,
    boolean wholeKey) {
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

  ProtectedColumn in(Schema.Table table) {
    boolean alone = table.partitionKey().equals(List.of(name));
    return new ProtectedColumn(label, name, type, policy, spec, alone);
  }
}
