package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ColumnRecord;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.ColumnPolicyBuilder;
import io.blindsum.policy.Policy;
import io.blindsum.policy.PolicyBuilder;
import io.blindsum.policy.TablePolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the {@code migrate-from} of an offline copy that has none.
 *
 * <p>Such a copy writes nothing to the old table, and would otherwise take it for plain. So all
 * that the server can gain here is that a column which the policy encrypts is taken for encrypted
 * there too. A session never does this, since it does write the old table.
 */
final class OfflineEntry {
  private OfflineEntry() {}

  /** An old table's entry, with those of the new one's columns that hold cells in it, if any do. */
  static Optional<TablePolicy> of(Maintenance job, TablePolicy entry, CellTable old) {
    CqlIdentifier keyspace = old.name.keyspace();
    String table = CqlNames.cql(keyspace, entry.table());
    Map<CqlIdentifier, ColumnRecord> recorded =
        old.schema.comment().record().map(TableRecord::columns).orElse(Map.of());
    List<CqlIdentifier> blobs =
        entry.columns().keySet().stream().filter(old.schema::isBlob).toList();
    Map<CqlIdentifier, List<CellHeader>> sampled = job.inspector.headersIn(old.name, blobs);
    PolicyBuilder before = Policy.builder();
    PolicyBuilder after = Policy.builder().withStoredAs(table, CqlNames.cql(entry.storedName()));
    entry
        .columns()
        .forEach(
            (name, column) -> {
              after.withColumn(table, CqlNames.cql(name), column);
              List<CellHeader> headers = sampled.get(name);
              ColumnRecord record = recorded.get(name);
              if (headers != null
                  && (record != null
                      || !headers.isEmpty()
                      || !column.dataType().equals(DataTypes.BLOB))) {
                before.withColumn(table, CqlNames.cql(name), asStored(column, record, headers));
              }
            });
    if (before.build().tables().isEmpty()) {
      return Optional.empty();
    } else if (!old.name.table().equals(entry.table())) {
      before.withStoredAs(table, CqlNames.cql(old.name.table()));
    }
    return after
        .withMigrateFrom(table, before.build())
        .build()
        .table(keyspace, entry.table())
        .flatMap(TablePolicy::migrateFrom);
  }

  /** A copy opens cells of any scheme, so only {@code equality} and its version can matter. */
  private static ColumnPolicy asStored(
      ColumnPolicy column, @Nullable ColumnRecord record, List<CellHeader> headers) {
    int version =
        headers.stream()
            .filter(header -> header.kind() == CellHeader.EQUALITY)
            .map(CellHeader::keyVersion)
            .findFirst()
            .orElse(
                record != null
                    ? record.equalityVersion()
                    : column.equality() ? column.keyVersion() : 0);
    if (version == 0 && !column.equality()) {
      return column;
    }
    ColumnPolicyBuilder stored = ColumnPolicy.builder(column.type()).withScheme("none");
    column.context().ifPresent(stored::withContext);
    return (version == 0
            ? stored
            : stored.withEquality(true).withUnordered(true).withKeyVersion(version))
        .build();
  }
}
