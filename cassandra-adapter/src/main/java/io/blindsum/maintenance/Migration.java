package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.RowMover;
import io.blindsum.internal.rows.StoredRow;
import io.blindsum.internal.rows.TablePair;
import io.blindsum.policy.TablePolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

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
      @Nullable CqlIdentifier from,
      boolean offline) {
    TablePolicy rules = job.rules(keyspace, name);
    CqlIdentifier storedAs = rules.storedName();
    if (rules.storedAs().isEmpty() || storedAs.equals(from)) {
      throw new BlindsumException(
          "Name a new table for the cells in the policy of %s: add `stored-as = %s_encrypted` and `migration = dual-write`"
              .formatted(rules, storedAs.asInternal()));
    } else if (!rules.isDualWrite() && !offline) {
      throw new BlindsumException(
          "Without `migration = dual-write` in the policy of %s, writes during the copy would be lost. Add it, or stop all writers and use --offline"
              .formatted(rules));
    }
    OldTable source = OldTable.find(job, keyspace, rules, from);
    CellTable old = source.table();
    Map<CqlIdentifier, ProtectedColumn> encrypted = job.encryptedColumns(old, rules);
    StoredSchema.checkSource(job, old, encrypted);
    source.requireAgreement();
    if (job.find(keyspace, storedAs).isEmpty()) {
      StoredSchema.create(job, old, storedAs, encrypted);
    } else {
      StoredSchema.noteOptions(job, old, new QualifiedName(keyspace, storedAs));
    }
    CellTable target = job.stored(keyspace, rules);
    target.requireShapeOf(old.schema);
    job.requireAgreement(target, column -> true);
    job.records.completeIfAllowed(target.name, job.listener::note);
    StoredSchema.noteDependents(job, old, target);
    TablePair tables = new TablePair(job.queries, old, target, source::isStrayCell, !offline);
    return new Migration(job, rules, tables);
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
            checkpointFile,
            "migrate"
                + rules.describedTables().stream().map(TablePolicy::columns).toList()
                + inserted,
            tables.source,
            tables.target);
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
}
