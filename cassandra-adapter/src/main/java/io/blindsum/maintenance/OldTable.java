package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.check.CellHeaders;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Mismatch;
import io.blindsum.internal.plan.MismatchAdvice;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.RecordCheck;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.policy.TablePolicy;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The table that a migration copies. The policy alone says which of its columns hold cells, and
 * what the server shows can only refuse it. Thread-safe.
 */
record OldTable(Maintenance job, CellTable table, ExpectedTable expected) {

  /**
   * The table of an entry's {@code migrate-from}, or else a plain one.
   *
   * @param from its name, if the caller gives one
   */
  static OldTable find(
      Maintenance job, CqlIdentifier keyspace, TablePolicy entry, @Nullable CqlIdentifier from) {
    Optional<TablePolicy> rules = entry.migrateFrom();
    CqlIdentifier name =
        rules.map(TablePolicy::storedName).orElse(from != null ? from : entry.table());
    if (from != null && !from.equals(name)) {
      throw new BlindsumException(
          "By the policy of %s, the old table is %s and not %s. Leave out --from, and give the old table's entry in `migrate-from`"
              .formatted(entry, CqlNames.cql(name), CqlNames.cql(from)));
    }
    requireNotMigrated(job, keyspace, entry, name);
    CellTable table =
        rules.map(old -> job.stored(keyspace, old)).orElseGet(() -> job.require(keyspace, name));
    return new OldTable(
        job,
        table,
        new ExpectedTable(
            table.name,
            new QualifiedName(keyspace, entry.table()),
            table.schema,
            rules,
            Optional.of(entry),
            table.encrypted,
            rules.flatMap(TablePolicy::plainColumns).or(entry::plainColumns)));
  }

  /**
   * The table that an earlier migration left behind is stale, and may be plain. Taking it for the
   * old table would bring deleted rows back, and have sessions write it in the clear.
   */
  private static void requireNotMigrated(
      Maintenance job, CqlIdentifier keyspace, TablePolicy entry, CqlIdentifier old) {
    Catalog catalog = job.inspector.catalog();
    String context = keyspace.asInternal() + "." + entry.table().asInternal() + ".";
    for (CqlIdentifier other : catalog.schema().tableNames(keyspace)) {
      boolean hasItsCells =
          catalog.schema().table(keyspace, other).stream()
              .flatMap(table -> table.comment().recordOf(job.keyring().id()).stream())
              .flatMap(record -> record.columns().values().stream())
              .anyMatch(column -> column.context().startsWith(context));
      if (hasItsCells && !other.equals(old) && catalog.entryFor(keyspace, other).isEmpty()) {
        throw new BlindsumException(
            "%s holds cells of %s, but the policy does not name it. If the application uses it, add `migrate-from { stored-as = %s }` with its columns as the old policy had them. Otherwise drop it, or give it an entry of its own"
                .formatted(CqlNames.cql(keyspace, other), entry, CqlNames.cql(other)));
      }
    }
  }

  /** Refuses a table whose record or cells show that it is not stored as the policy says. */
  void requireAgreement() {
    for (Mismatch mismatch : RecordCheck.mismatches(expected, job.keyring().id())) {
      throw new BlindsumException(mismatch.message());
    }
    job.inspector.requireAgreement(withoutMendedColumns(), column -> true);
    requireNoForeignCells();
  }

  /** Outside the key, an equality column may have cells of any kind, since a copy mends that. */
  private ExpectedTable withoutMendedColumns() {
    Map<CqlIdentifier, ProtectedColumn> checked = new LinkedHashMap<>(table.encrypted);
    checked
        .values()
        .removeIf(
            column ->
                column.policy().equality() && !table.schema.primaryKey().contains(column.name()));
    return new ExpectedTable(
        expected.name(),
        expected.applicationName(),
        expected.schema(),
        expected.rules(),
        expected.migratesTo(),
        checked,
        expected.plainColumns());
  }

  /** Where the application's type is {@code blob}, another keyring's cells pass for values. */
  private void requireNoForeignCells() {
    List<CqlIdentifier> blobs =
        table.schema.columns().keySet().stream().filter(this::mayHideCells).toList();
    for (Map.Entry<CqlIdentifier, Set<String>> column :
        job.inspector.keyringsIn(table.name, blobs).entrySet()) {
      String only = column.getValue().size() == 1 ? column.getValue().iterator().next() : "";
      if (!only.isEmpty() && !only.equals(job.keyring().id())) {
        throw new BlindsumException(
            expected.label(column.getKey())
                + ": the table's cells have "
                + MismatchAdvice.keyring(only, job.keyring().id()));
      }
    }
  }

  /** Whether a value is a cell that the sample missed, which a copy would encrypt a second time. */
  boolean isStrayCell(CqlIdentifier column, ByteBuffer value) {
    return mayHideCells(column) && CellHeaders.of(value, job.keyring().id()).isPresent();
  }

  private boolean mayHideCells(CqlIdentifier column) {
    return table.schema.isBlob(column)
        && expected.encryptedLater(column).isPresent()
        && !expected.isListedPlain(column);
  }
}
