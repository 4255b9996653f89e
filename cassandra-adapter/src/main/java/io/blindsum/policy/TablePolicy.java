package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The encrypted columns of one table. Immutable. */
public final class TablePolicy {
  private final TablePattern name;
  private final Map<CqlIdentifier, ColumnPolicy> columns;
  private final @Nullable Set<CqlIdentifier> plainColumns;
  private final @Nullable CqlIdentifier storedAs;
  private final boolean dualWrite;

  TablePolicy(
      TablePattern name,
      Map<CqlIdentifier, ColumnPolicy> columns,
      @Nullable Set<CqlIdentifier> plainColumns,
      @Nullable CqlIdentifier storedAs,
      boolean dualWrite) {
    this.name = name;
    this.columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
    this.plainColumns = plainColumns == null ? null : Set.copyOf(plainColumns);
    this.storedAs = storedAs;
    this.dualWrite = dualWrite;
  }

  /** The table's keyspace, or empty if the policy covers this table in every keyspace. */
  public Optional<CqlIdentifier> keyspace() {
    return name.isAnyKeyspace() ? Optional.empty() : Optional.of(name.keyspace());
  }

  /** The name that the application uses. */
  public CqlIdentifier table() {
    return name.table();
  }

  /** The encrypted columns, of which there is at least one. */
  public Map<CqlIdentifier, ColumnPolicy> columns() {
    return columns;
  }

  /** The columns that {@code plain-columns} lists, if the table has that key. */
  public Optional<Set<CqlIdentifier>> plainColumns() {
    return Optional.ofNullable(plainColumns);
  }

  /** The table in the same keyspace that holds the cells, if it has another name. */
  public Optional<CqlIdentifier> storedAs() {
    return Optional.ofNullable(storedAs);
  }

  /** Whether the policy says {@code migration = dual-write}. */
  public boolean isDualWrite() {
    return dualWrite;
  }

  /** The table's name as the policy's messages give it. */
  @Override
  public String toString() {
    return name.toString();
  }
}
