package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a table is encrypted, as the table itself says. It comes from the server, so it may cause a
 * refusal and nothing else. Immutable.
 *
 * @param retired the key versions that no client may write with
 * @param narrowed those that only equality columns may be written with
 */
public record TableRecord(
    String keyringId,
    Set<Integer> retired,
    Set<Integer> narrowed,
    Map<CqlIdentifier, ColumnRecord> columns) {

  public TableRecord {
    retired = Set.copyOf(retired);
    narrowed = Set.copyOf(narrowed);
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
    Set<Integer> narrowed =
        keyring.versions().stream()
            .filter(KeyVersion::isEqualityOnly)
            .map(KeyVersion::number)
            .collect(Collectors.toSet());
    return new TableRecord(keyring.id(), retired, narrowed, Map.of());
  }

  public TableRecord withColumns(Map<CqlIdentifier, ColumnRecord> others) {
    return new TableRecord(keyringId, retired, narrowed, others);
  }

  /** Whether a column, with or without equality, may not be written with a version. */
  public boolean forbids(int version, boolean equality) {
    return retired.contains(version) || (!equality && narrowed.contains(version));
  }

  /** This record, with the versions that another has marked. */
  public TableRecord withMarksOf(TableRecord other) {
    return new TableRecord(
        keyringId, union(retired, other.retired), union(narrowed, other.narrowed), columns);
  }

  /** This record, with a version marked as retired, or as kept for equality columns alone. */
  public TableRecord withMark(int version, boolean keptForEquality) {
    Set<Integer> mark = Set.of(version);
    return withoutMarks(mark)
        .withMarksOf(
            new TableRecord(
                keyringId,
                keptForEquality ? Set.of() : mark,
                keptForEquality ? mark : Set.of(),
                Map.of()));
  }

  public TableRecord withoutMarks(Set<Integer> versions) {
    return new TableRecord(
        keyringId, without(retired, versions), without(narrowed, versions), columns);
  }

  private static Set<Integer> union(Set<Integer> some, Set<Integer> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
  }

  private static Set<Integer> without(Set<Integer> all, Set<Integer> some) {
    return all.stream().filter(version -> !some.contains(version)).collect(Collectors.toSet());
  }
}
