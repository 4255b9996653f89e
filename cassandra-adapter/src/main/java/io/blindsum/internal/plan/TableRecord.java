package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.Keyring;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * How a table is encrypted, as the table itself says. It comes from the server, so it may cause a
 * refusal and nothing else. Immutable.
 *
 * @param retired the key versions that no client may write with
 */
public record TableRecord(
    String keyringId, Set<Integer> retired, Map<CqlIdentifier, ColumnRecord> columns) {

  public TableRecord {
    retired = Set.copyOf(retired);
    columns = Map.copyOf(columns);
  }

  /** A record with no column yet, of a keyring and the versions that it has retired. */
  public static TableRecord of(Keyring keyring) {
    Set<Integer> retired = new HashSet<>();
    for (int version = 1; version < keyring.activeVersion() && !keyring.isWriter(); version++) {
      if (keyring.version(version).isEmpty()) {
        retired.add(version);
      }
    }
    return new TableRecord(keyring.id(), retired, Map.of());
  }

  public TableRecord withColumns(Map<CqlIdentifier, ColumnRecord> others) {
    return new TableRecord(keyringId, retired, others);
  }

  /** This record, with more versions marked as retired. */
  public TableRecord withRetired(Collection<Integer> versions) {
    Set<Integer> all = new HashSet<>(retired);
    all.addAll(versions);
    return new TableRecord(keyringId, all, columns);
  }

  public TableRecord withoutRetired(int version) {
    Set<Integer> others = new HashSet<>(retired);
    others.remove(version);
    return new TableRecord(keyringId, others, columns);
  }
}
