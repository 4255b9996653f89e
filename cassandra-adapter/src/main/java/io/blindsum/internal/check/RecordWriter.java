package io.blindsum.internal.check;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.backend.TablePropertiesException;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ColumnRecord;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.SchemaChange;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.internal.plan.TypeRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes the records of tables that exist. Cassandra has no conditional change of a schema, so
 * each change starts from a fresh one. Thread-safe.
 */
public record RecordWriter(TableInspector inspector) {

  /** Brings the records up to date after a statement has changed the schema. */
  public void follow(SchemaChange change) {
    if (change instanceof SchemaChange.OfTable altered) {
      try {
        complete(altered.stored(), altered.added());
      } catch (TablePropertiesException e) {
        // A table that has no record has none that the change could outdate.
        if (current(altered.stored()).filter(table -> table.comment().isMarked()).isPresent()) {
          throw e;
        }
      }
    } else if (change instanceof SchemaChange.OfType altered) {
      follow(altered);
    }
  }

  private void follow(SchemaChange.OfType change) {
    Schema schema = inspector.backend.refreshSchema();
    UserDefinedType type = schema.type(change.keyspace(), change.type()).orElse(null);
    for (CqlIdentifier name : schema.tableNames(change.keyspace())) {
      TableComment comment = schema.table(change.keyspace(), name).orElseThrow().comment();
      TableRecord record = comment.record().orElse(null);
      if (type != null && record != null) {
        Map<CqlIdentifier, ColumnRecord> columns = new HashMap<>(record.columns());
        columns.replaceAll(
            (key, column) -> {
              TypeRecord recorded = column.userTypes().get(change.type());
              return recorded != null && recorded.isKeptBy(change.before())
                  ? column.withAltered(type)
                  : column;
            });
        write(new QualifiedName(change.keyspace(), name), comment, record.withColumns(columns));
      }
    }
  }

  /**
   * Adds the policy's columns that a table's record lacks, as far as the cells confirm them, and
   * removes those that the table has lost. It overrules nothing that the record says.
   *
   * @param added columns that are new, and so have no cells, whatever the record remembers
   */
  public void complete(QualifiedName name, Set<CqlIdentifier> added) {
    inspector.backend.readIfHidden(name);
    ExpectedTable seen = inspector.catalog().expected(name).orElse(null);
    if (seen == null || (seen.encrypted().isEmpty() && seen.record().isEmpty())) {
      return;
    }
    Map<CqlIdentifier, ColumnRecord> confirmed = confirmed(seen, added);
    update(
        name,
        (table, record) -> {
          if (record == null && confirmed.isEmpty()) {
            return null;
          }
          TableRecord base = record != null ? record : newRecord();
          Map<CqlIdentifier, ColumnRecord> columns = new HashMap<>(base.columns());
          columns.keySet().removeAll(added);
          if (base.keyringId().equals(inspector.engine.keyring().id())) {
            confirmed.forEach(columns::putIfAbsent);
          }
          columns.keySet().removeIf(column -> !table.isBlob(column));
          return base.withColumns(columns);
        });
  }

  /** Completes a record beside other work, which a role may do without permission to alter. */
  public void completeIfAllowed(QualifiedName name, Consumer<String> notes) {
    try {
      complete(name, Set.of());
    } catch (UnauthorizedException | TablePropertiesException e) {
      notes.accept(notWritten(name, e));
    }
  }

  static String notWritten(QualifiedName name, Exception reason) {
    return "The record of " + name + " is not written: " + reason.getMessage() + ".";
  }

  private Map<CqlIdentifier, ColumnRecord> confirmed(
      ExpectedTable table, Set<CqlIdentifier> added) {
    Set<CqlIdentifier> names = new HashSet<>(added);
    Set<CqlIdentifier> unknown = new HashSet<>(table.encrypted().keySet());
    unknown.removeAll(added);
    table.record().ifPresent(record -> unknown.removeAll(record.columns().keySet()));
    if (!unknown.isEmpty()) {
      try {
        SampleCheck.Findings findings =
            inspector.sample(table, ConsistencyLevel.QUORUM, CellSample.USUAL_ROWS);
        if (findings.mismatches().stream().noneMatch(each -> each.stops(column -> false))) {
          names.addAll(findings.confirmed());
        } else if (table.record().isEmpty()) {
          return Map.of(); // Not even the keyring is known to be the table's.
        }
      } catch (DriverException notRead) {
        // These columns stay out of the record, and each session judges them by its own sample.
      }
    }
    Map<CqlIdentifier, ColumnRecord> columns = ProtectedColumn.records(table.encrypted().values());
    columns.keySet().retainAll(names);
    return columns;
  }

  /** A record of this keyring with no column. */
  public TableRecord newRecord() {
    return inspector.catalog().inheritRetired(TableRecord.of(inspector.engine.keyring()));
  }

  /** Says what a table's record becomes. Null stands for none. */
  public interface RecordChange {
    @Nullable TableRecord apply(Schema.Table table, @Nullable TableRecord record);
  }

  /** Changes a table's record, unless the table is gone or the record cannot be read. */
  public void update(QualifiedName name, RecordChange change) {
    current(name)
        .filter(table -> table.comment().fault().isEmpty())
        .ifPresent(
            table ->
                write(
                    name,
                    table.comment(),
                    change.apply(table, table.comment().record().orElse(null))));
  }

  /** Like {@link #update}, but takes a record that cannot be read for none. */
  void replace(QualifiedName name, UnaryOperator<@Nullable TableRecord> change) {
    current(name)
        .map(Schema.Table::comment)
        .ifPresent(comment -> write(name, comment, change.apply(comment.record().orElse(null))));
  }

  private Optional<Schema.Table> current(QualifiedName name) {
    inspector.backend.refreshSchema();
    inspector.backend.readIfHidden(name);
    return inspector.catalog().schema().plainTable(name.keyspace(), name.table());
  }

  private void write(QualifiedName name, TableComment comment, @Nullable TableRecord record) {
    if (comment.fault().isPresent() || !comment.record().equals(Optional.ofNullable(record))) {
      inspector.backend.alterSchema(comment.withRecord(record).alterCql(name));
    }
  }
}
