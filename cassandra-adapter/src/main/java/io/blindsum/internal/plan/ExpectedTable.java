package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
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
 * @param encrypted those of the policy's columns that the table has, as blobs
 * @param plainColumns what {@code plain-columns} lists, if the table has that key
 */
public record ExpectedTable(
    QualifiedName name,
    QualifiedName applicationName,
    Schema.Table schema,
    Optional<TablePolicy> rules,
    Map<CqlIdentifier, ProtectedColumn> encrypted,
    Optional<Set<CqlIdentifier>> plainColumns) {

  /** Whether this is the old table of a dual-write, which gets every value in the clear. */
  public boolean isDualWritten() {
    return name.equals(applicationName) && rules.filter(TablePolicy::isDualWrite).isPresent();
  }

  /** Whether the policy has the column among the encrypted ones, be it only for the new table. */
  public boolean isInPolicy(CqlIdentifier column) {
    return rules.filter(entry -> entry.columns().containsKey(column)).isPresent();
  }

  /** Whether this client would send the column's bytes as they are. */
  public boolean isClearBlob(CqlIdentifier column) {
    return schema.isBlob(column) && (isDualWritten() || !isInPolicy(column));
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
    return applicationName + "." + CqlNames.cql(column);
  }
}
