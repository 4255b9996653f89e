package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.policy.ColumnPolicy;
import java.util.List;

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
  ProtectedColumn in(Schema.Table table) {
    boolean alone = table.partitionKey().equals(List.of(name));
    return new ProtectedColumn(label, name, type, policy, spec, alone);
  }
}
