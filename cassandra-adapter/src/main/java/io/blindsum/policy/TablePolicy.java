package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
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
  private final MigrationStage stage;
  private final @Nullable TablePolicy migrateFrom;
  private final boolean oldTable;

  TablePolicy(
      TablePattern name,
      Map<CqlIdentifier, ColumnPolicy> columns,
      @Nullable Set<CqlIdentifier> plainColumns,
      @Nullable CqlIdentifier storedAs,
      MigrationStage stage,
      @Nullable TablePolicy before) {
    this(name, columns, plainColumns, storedAs, stage, oldTable(name, before, stage), false);
  }

  private TablePolicy(
      TablePattern name,
      Map<CqlIdentifier, ColumnPolicy> columns,
      @Nullable Set<CqlIdentifier> plainColumns,
      @Nullable CqlIdentifier storedAs,
      MigrationStage stage,
      @Nullable TablePolicy migrateFrom,
      boolean oldTable) {
    this.name = name;
    this.columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
    this.plainColumns = plainColumns == null ? null : Set.copyOf(plainColumns);
    this.storedAs = storedAs;
    this.stage = stage;
    this.migrateFrom = migrateFrom;
    this.oldTable = oldTable;
  }

  private static @Nullable TablePolicy oldTable(
      TablePattern name, @Nullable TablePolicy before, MigrationStage stage) {
    if (before == null) {
      return stage != MigrationStage.NONE
          ? new TablePolicy(name, Map.of(), null, null, stage, null, true)
          : null;
    }
    return new TablePolicy(
        name, before.columns, before.plainColumns, before.storedAs, stage, null, true);
  }

  /** The table's keyspace, or empty if the policy covers this table in every keyspace. */
  public Optional<CqlIdentifier> keyspace() {
    return name.isAnyKeyspace() ? Optional.empty() : Optional.of(name.keyspace());
  }

  /** The name that the application uses. */
  public CqlIdentifier table() {
    return name.table();
  }

  /** The encrypted columns, of which there is at least one unless this is an old table. */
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

  /** The name on the server: {@link #storedAs}, or else the application's. */
  public CqlIdentifier storedName() {
    return storedAs != null ? storedAs : table();
  }

  /**
   * The old table of a migration, as {@code migrate-from} gives it. Under dual-write there always
   * is one: without that key, it has the application's name and no encrypted column.
   */
  public Optional<TablePolicy> migrateFrom() {
    return Optional.ofNullable(migrateFrom);
  }

  /** Whether this is another entry's {@link #migrateFrom}. */
  public boolean isOldTable() {
    return oldTable;
  }

  /** Every table on the server that the entry describes, with the old one first. */
  public List<TablePolicy> describedTables() {
    return migrateFrom != null ? List.of(migrateFrom, this) : List.of(this);
  }

  /**
   * The tables that a session writes: two under dual-write, and else one. The first decides
   * conditions.
   */
  public List<TablePolicy> tablesInUse() {
    return isDualWrite() ? describedTables() : List.of(this);
  }

  /** Whether the policy says {@code migration = read-new}. */
  public boolean readsNew() {
    return stage == MigrationStage.READ_NEW;
  }

  /** Whether writes go to two tables, under {@code migration = dual-write} or {@code read-new}. */
  public boolean isDualWrite() {
    return stage != MigrationStage.NONE;
  }

  /** The table's name as the policy's messages give it. */
  @Override
  public String toString() {
    return name.toString();
  }
}
