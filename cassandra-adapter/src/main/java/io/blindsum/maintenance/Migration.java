package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.check.CellHeaders;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ColumnRecord;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.MismatchAdvice;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.RecordCheck;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.RowMover;
import io.blindsum.internal.rows.StoredRow;
import io.blindsum.internal.rows.TablePair;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.TablePolicy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Moves a table's rows to the encrypted table that the policy's {@code stored-as} names. It is
 * thread-safe, and serves until its {@link Maintenance} is closed.
 */
public final class Migration {
  private final Maintenance job;
  private final TablePolicy rules;
  private final TablePair tables;

  private Migration(Maintenance job, TablePolicy rules, TablePair tables) {
    this.job = job;
    this.rules = rules;
    this.tables = tables;
  }

  static Migration prepare(
      Maintenance job,
      CqlIdentifier keyspace,
      CqlIdentifier name,
      CqlIdentifier from,
      boolean offline) {
    TablePolicy rules = job.rules(keyspace, name);
    CqlIdentifier storedAs = rules.storedAs().orElse(from);
    if (storedAs.equals(from)) {
      throw new BlindsumException(
          "Name a new table for the cells in the policy of %s: add `stored-as = %s_encrypted` and `migration = dual-write`"
              .formatted(rules, from.asInternal()));
    }
    CellTable old = job.require(keyspace, from);
    Map<CqlIdentifier, ProtectedColumn> encrypted = job.encryptedColumns(old, rules);
    StoredSchema.checkSource(job, old, encrypted);
    CellTable source =
        new CellTable(old.name, old.schema, alreadyEncrypted(job, old, encrypted), job.ciphers);
    if (rules.isDualWrite() && (!source.encrypted.isEmpty() || !from.equals(name))) {
      throw new BlindsumException(
          "Dual-write needs a plain table under the application's name, which %s is not. Remove `migration = dual-write`, stop all writers and use --offline"
              .formatted(source.name));
    } else if (!rules.isDualWrite() && !offline) {
      throw new BlindsumException(
          "Without `migration = dual-write` in the policy of %s, writes during the copy would be lost. Add it, or stop all writers and use --offline"
              .formatted(rules));
    }
    requireSourceAgrees(job, old, rules);
    requireSameMeaning(job, old, encrypted);
    if (job.find(keyspace, storedAs).isEmpty()) {
      StoredSchema.create(job, old, storedAs, encrypted);
    } else {
      StoredSchema.noteOptions(job, old, new QualifiedName(keyspace, storedAs));
    }
    CellTable target = job.stored(new QualifiedName(keyspace, name));
    target.requireShapeOf(old.schema);
    job.requireAgreement(target, column -> true);
    job.records.completeIfAllowed(target.name, job.listener::note);
    StoredSchema.noteDependents(job, old, target);
    Predicate<ByteBuffer> looksLikeCell =
        value -> CellHeaders.of(value, job.keyring.id()).isPresent();
    TablePair tables = new TablePair(job.queries, source, target, looksLikeCell, !offline);
    return new Migration(job, rules, tables);
  }

  /**
   * Refuses an old table with cells that would be copied as plain bytes: those of a column that the
   * policy leaves out, or of another keyring. The policy's own columns may differ from the old
   * table's, since changing them is what a migration is for.
   */
  private static void requireSourceAgrees(Maintenance job, CellTable old, TablePolicy rules) {
    QualifiedName name = new QualifiedName(old.name.keyspace(), rules.table());
    ExpectedTable source =
        new ExpectedTable(
            old.name, name, old.schema, Optional.of(rules), Map.of(), rules.plainColumns());
    job.inspector.requireAgreement(source, column -> true);
    TableRecord record = source.record().orElse(null);
    if (record != null && !record.keyringId().equals(job.keyring.id())) {
      throw new BlindsumException(
          "The record of "
              + source.name()
              + " has "
              + MismatchAdvice.keyring(record.keyringId(), job.keyring.id()));
    }
  }

  /**
   * Refuses what a copy would hide: user types whose fields have moved under the old cells, and
   * cells of another keyring where the application's type is {@code blob}, which pass for values.
   */
  private static void requireSameMeaning(
      Maintenance job, CellTable old, Map<CqlIdentifier, ProtectedColumn> encrypted) {
    QualifiedName name = old.name;
    Map<CqlIdentifier, ColumnRecord> recorded =
        old.schema.comment().record().map(TableRecord::columns).orElse(Map.of());
    List<CqlIdentifier> blobs = new ArrayList<>();
    for (ProtectedColumn column : encrypted.values()) {
      Optional<String> moved =
          Optional.ofNullable(recorded.get(column.name()))
              .flatMap(stored -> RecordCheck.movedFields(column, stored));
      if (moved.isPresent()) {
        throw new BlindsumException(
            column.label() + ": the record of " + name + " has " + moved.get());
      } else if (column.type().equals(DataTypes.BLOB)) {
        blobs.add(column.name());
      }
    }
    for (Map.Entry<CqlIdentifier, Set<String>> column :
        job.inspector.keyringsIn(name, blobs).entrySet()) {
      String only = column.getValue().size() == 1 ? column.getValue().iterator().next() : "";
      if (!only.isEmpty() && !only.equals(job.keyring.id())) {
        String advice = MismatchAdvice.keyring(only, job.keyring.id());
        throw new BlindsumException(
            "%s.%s: the table's cells have %s"
                .formatted(name, CqlNames.cql(column.getKey()), advice));
      }
    }
  }

  /**
   * Copies the rows, from where the checkpoint says.
   *
   * @param inserted whether rows stay when all their columns become null, as those of an INSERT do
   */
  public MigrationReport copy(Path checkpointFile, boolean inserted) {
    RowFailures problems = new RowFailures(job.listener);
    RowMover mover = new RowMover(tables, inserted);
    LongAdder rows = new LongAdder();
    TableScan.RowVisitor copy =
        (group, entry) -> {
          rows.add(group.isStatic() ? 0 : 1);
          return problems.attempt(
              () -> tables.describe(entry.key()), () -> copyRow(mover, group, entry));
        };
    ScanCheckpoint checkpoint =
        job.checkpoint(
            checkpointFile, "migrate" + rules.columns() + inserted, tables.source, tables.target);
    new TableScan(tables.sourceGroups, job.limits, copy)
        .run("Copying " + tables.source.name, checkpoint, job.listener);
    return new MigrationReport(rows.sum(), problems.count());
  }

  private void copyRow(RowMover mover, ColumnGroup group, StoredRow entry) {
    // A conditional deletion leaves no tombstone in the stored table if it found nothing there.
    if (!mover.copy(group, entry)
        || (rules.isDualWrite()
            && !group
                .read(entry.key())
                .map(StoredRow::fields)
                .equals(Optional.of(entry.fields())))) {
      mover.settle(group, entry.key()); // What does not settle is left to the comparison.
    }
  }

  /**
   * Compares the tables.
   *
   * @param settle how long a row may differ before that counts
   * @param mendLists whether to write a plain list again if it differs; nothing else is written
   */
  public MigrationReport compare(Duration settle, boolean mendLists) {
    return new Comparison(job, tables, settle, mendLists).run();
  }

  /**
   * The columns that hold cells in the old table. Those of its key get the version in use there.
   */
  private static Map<CqlIdentifier, ProtectedColumn> alreadyEncrypted(
      Maintenance job, CellTable old, Map<CqlIdentifier, ProtectedColumn> encrypted) {
    Map<CqlIdentifier, ProtectedColumn> found = new LinkedHashMap<>();
    for (ProtectedColumn column : encrypted.values()) {
      if (old.schema.isBlob(column.name())) {
        if (!column.type().equals(DataTypes.BLOB)) {
          found.put(column.name(), column);
        }
        if (old.schema.primaryKey().contains(column.name())) {
          sampleHeader(job, old, column.name())
              .ifPresent(header -> found.put(column.name(), withVersion(column, old, header)));
        }
      }
    }
    return found;
  }

  private static Optional<CellHeader> sampleHeader(
      Maintenance job, CellTable table, CqlIdentifier column) {
    Supplier<Attributes> smallPages =
        () -> {
          Attributes attributes = job.queries.attributes(job.queries.now());
          attributes.pageSize = 10;
          return attributes;
        };
    return job.backend
        .rows("SELECT " + CqlNames.cql(column) + " FROM " + table.name, smallPages)
        .map(row -> row.get(0))
        .filter(Objects::nonNull)
        .findFirst()
        .flatMap(value -> CellHeaders.of(value, job.keyring.id()));
  }

  private static ProtectedColumn withVersion(
      ProtectedColumn column, CellTable table, CellHeader header) {
    ColumnPolicy policy =
        ColumnPolicy.builder(column.policy().type())
            .withEquality(true)
            .withKeyVersion(header.keyVersion())
            .withContext(column.spec().context())
            .build();
    return new ProtectedColumn(
        column.label() + " in the old table",
        column.name(),
        column.type(),
        policy,
        policy.spec(table.name.keyspace(), table.name.table(), column.name()),
        column.wholeKey(),
        List.of());
  }
}
