package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The encrypted columns of one table. Its other columns are plain. Immutable. */
public final class TablePolicy {
  private final TablePattern name;
  private final Map<CqlIdentifier, ColumnPolicy> columns;
  private final @Nullable CqlIdentifier storedAs;
  private final boolean dualWrite;

  TablePolicy(
      TablePattern name,
      Map<CqlIdentifier, ColumnPolicy> columns,
      @Nullable CqlIdentifier storedAs,
      boolean dualWrite) {
    this.name = name;
    this.columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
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
