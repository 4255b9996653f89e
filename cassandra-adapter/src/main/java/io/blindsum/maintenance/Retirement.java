package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.RecordCheck;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.RowQueries;
import io.blindsum.policy.TablePolicy;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Makes sure that nothing needs a key version, now or later, before it is removed.
 *
 * <p>A scan alone cannot, since a client that started long ago may write with the version just
 * behind it. So a clean scan is followed by a mark in each table's record, which moves such clients
 * off the version or stops them, and then by a second scan. Not thread-safe.
 */
final class Retirement {
  private final Maintenance job;
  private final int version;

  /** Whether an earlier run left the version to equality columns. */
  private final boolean wasNarrowed;

  private final Set<QualifiedName> marked = new LinkedHashSet<>();

  private final Map<QualifiedName, Set<CqlIdentifier>> found = new HashMap<>();

  /** The equality columns that keep the version. */
  private final Set<String> keepers = new TreeSet<>();

  private Retirement(Maintenance job, int version) {
    this.job = job;
    this.version = version;
    this.wasNarrowed = job.keyring().version(version).orElseThrow().isEqualityOnly();
  }

  /** Takes a job that works at consistency ALL. If retiring fails, the marks are taken back. */
  static int run(
      Maintenance job, int version, Duration settle, Runnable removeKey, Runnable narrowKey) {
    var unused = job.keyring().retire(version); // Refuses an absent or active version.
    Retirement retirement = new Retirement(job, version);
    retirement.findKeepersInPolicy();
    try {
      retirement.scanAndMark();
      boolean narrow = !retirement.keepers.isEmpty();
      RowQueries.pause(settle);
      int tables = retirement.scan(VersionScan::readAndMend, note -> {}).size();
      if (narrow) {
        narrowKey.run();
        job.listener.note(
            "Key version %d is kept for these equality columns alone: %s."
                .formatted(version, String.join(", ", retirement.keepers)));
      } else if (retirement.keepers.isEmpty()) {
        removeKey.run();
      } else {
        throw new BlindsumException(
            "Key version %d has just come into use in %s. Run the command again"
                .formatted(version, String.join(", ", retirement.keepers)));
      }
      return tables;
    } catch (RuntimeException failure) {
      retirement.marked.forEach(table -> retirement.unmark(table, failure));
      throw failure;
    }
  }

  private void findKeepersInPolicy() {
    for (TablePolicy table :
        job.policy.tables().stream().flatMap(entry -> entry.describedTables().stream()).toList()) {
      table
          .columns()
          .forEach(
              (name, column) -> {
                if (column.equality() && column.keyVersion() == version) {
                  keepers.add(ProtectedColumn.label(table.toString(), name, table.isOldTable()));
                }
              });
    }
  }

  /** The table may be another application's, and empty as yet. */
  private void findKeepers(CellTable table, VersionScan scan) {
    Set<CqlIdentifier> columns = new HashSet<>(scan.equalityColumns());
    table
        .schema
        .comment()
        .recordOf(job.keyring().id())
        .map(TableRecord::columns)
        .orElse(Map.of())
        .forEach(
            (name, column) -> {
              if (column.equalityVersion() == version) {
                columns.add(name);
              }
            });
    columns.forEach(name -> keepers.add(table.name + "." + CqlNames.cql(name)));
  }

  private Map<CellTable, VersionScan> scan(Consumer<VersionScan> pass, Consumer<String> notes) {
    Map<CellTable, VersionScan> scans = new LinkedHashMap<>();
    KeyringTables.find(job, found, notes)
        .forEach(
            (table, columns) -> {
              found.put(table.name, columns);
              scans.put(table, new VersionScan(job, table, columns, version));
            });
    scans.values().forEach(pass);
    List<String> uses = scans.values().stream().flatMap(scan -> scan.uses().stream()).toList();
    if (!uses.isEmpty()) {
      // The version is not retired, so any mark is left from a run that was killed.
      scans.keySet().stream()
          .filter(table -> isMarked(table.schema.comment()))
          .forEach(table -> marked.add(table.name));
      throw new BlindsumException(
          "Key version %d is still in use: %s. Run `blindsum reencrypt`, or drop a table that was migrated or that holds copies of cells"
              .formatted(version, String.join(", ", uses)));
    }
    scans.forEach(this::findKeepers);
    return scans;
  }

  private void scanAndMark() {
    scan(VersionScan::read, job.listener::note)
        .forEach((table, scan) -> mark(job.expected(table), scan.sawKeyring()));
  }

  /** A table that belongs to another keyring is left alone: it refuses this one's clients. */
  private void mark(ExpectedTable table, boolean hasCells) {
    Optional<String> fault = table.schema().comment().fault();
    if (fault.isPresent()) {
      throw new BlindsumException(
          RecordCheck.mismatches(table, job.keyring().id()).get(0).message());
    }
    if (!isMarked(table.schema().comment()) || wasNarrowed) {
      marked.add(table.name());
    }
    job.records.complete(table.name(), Set.of());
    // An encrypted column that is null as far as a sample reads confirms nothing, yet gets writes.
    boolean needsRecord =
        hasCells
            || (!table.encrypted().isEmpty()
                && job.inspector.sampleForStatements(table).stream()
                    .noneMatch(mismatch -> mismatch.stops(column -> false)));
    job.records.update(
        table.name(),
        (schema, found) -> {
          TableRecord record = found == null && needsRecord ? job.records.newRecord() : found;
          return record != null && record.keyringId().equals(job.keyring().id())
              ? record.withMark(version, !keepers.isEmpty())
              : record;
        });
  }

  private boolean isMarked(TableComment comment) {
    return comment
        .recordOf(job.keyring().id())
        .filter(record -> record.forbids(version, false))
        .isPresent();
  }

  private TableRecord withoutMark(TableRecord record) {
    return wasNarrowed ? record.withMark(version, true) : record.withoutMarks(Set.of(version));
  }

  private void unmark(QualifiedName table, RuntimeException failure) {
    try {
      job.records.update(
          table,
          (schema, record) ->
              record != null && isMarked(schema.comment()) ? withoutMark(record) : record);
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      job.listener.note(
          "%s still refuses writes with key version %d. Run the command again."
              .formatted(table, version));
    }
  }
}
