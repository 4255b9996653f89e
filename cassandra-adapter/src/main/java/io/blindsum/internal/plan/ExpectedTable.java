package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.TablePolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table on the server, and what this client's policy expects of it. Immutable.
 *
 * @param applicationName what the policy calls it, which differs only under {@code stored-as}
 * @param rules the policy's entry, unless the table is plain
 * @param migratesTo the new table's entry, if this is the old table of a migration
 * @param encrypted those of the policy's columns that the table has, as blobs
 * @param plainColumns what {@code plain-columns} lists, if the table has that key
 */
public record ExpectedTable(
    QualifiedName name,
    QualifiedName applicationName,
    Schema.Table schema,
    Optional<TablePolicy> rules,
    Optional<TablePolicy> migratesTo,
    Map<CqlIdentifier, ProtectedColumn> encrypted,
    Optional<Set<CqlIdentifier>> plainColumns) {

  /** Whether this is the old table of a migration. */
  public boolean isOldTable() {
    return migratesTo.isPresent();
  }

  /** The policy of a column that is plain in this old table, and encrypted in the new one. */
  public Optional<ColumnPolicy> encryptedLater(CqlIdentifier column) {
    return migratesTo
        .filter(entry -> !isInPolicy(column))
        .map(entry -> entry.columns().get(column));
  }

  /** Whether the policy has the column among this table's encrypted ones. */
  public boolean isInPolicy(CqlIdentifier column) {
    return rules.filter(entry -> entry.columns().containsKey(column)).isPresent();
  }

  /** Whether this client would send the column's bytes as they are. */
  public boolean isClearBlob(CqlIdentifier column) {
    return schema.isBlob(column) && !isInPolicy(column);
  }

  public boolean isListedPlain(CqlIdentifier column) {
    return plainColumns.filter(listed -> listed.contains(column)).isPresent();
  }

  /** The blob columns whose stored values can show a mismatch. */
  public List<CqlIdentifier> sampledColumns() {
    return schema.columns().keySet().stream()
        .filter(
            column ->
                encrypted.containsKey(column) || (isClearBlob(column) && !isListedPlain(column)))
        .toList();
  }

  /** Whether some column's cells are bound to their rows. */
  public boolean hasBoundCells() {
    return !ProtectedColumn.keyOf(encrypted.values()).isEmpty();
  }

  public Optional<TableRecord> record() {
    return schema.comment().record();
  }

  /** A column as messages name it. */
  public String label(CqlIdentifier column) {
    return ProtectedColumn.label(applicationName.toString(), column, isOldTable());
  }
}
