package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.QualifiedName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans what CREATE TABLE and ALTER TABLE do to a table's record, whether or not it is plain. */
record RecordPlanner(Rewriter rewriter, Catalog catalog, Keyring keyring, QualifiedName stored) {

  /** Puts a record in the statement, in place of one that came with a DESCRIBE of another table. */
  void planCreate(Command.CreateTable create, List<ProtectedColumn> encrypted) {
    Map<CqlIdentifier, ColumnRecord> columns = ProtectedColumn.records(encrypted);
    TableRecord record = catalog.inheritRetired(TableRecord.of(keyring).withColumns(columns));
    setComment(create.comment(), TableComment.of(create.comment().text()).withRecord(record));
    rewriter.changeSchema(new SchemaChange.Complete());
  }

  void planAlter(Command.AlterTable alter) {
    Set<CqlIdentifier> added = new HashSet<>();
    alter.added().forEach(column -> added.add(column.name()));
    Optional<ExpectedTable> found = catalog.expected(stored);
    if (found.isPresent()) {
      ExpectedTable table = found.get();
      added.removeAll(table.schema().columns().keySet());
      table.record().ifPresent(record -> check(table, record, alter.changed(), added));
      TableComment comment = table.schema().comment();
      if (alter.comment() != null && (comment.isMarked() || table.rules().isPresent())) {
        setComment(alter.comment(), comment.withTextOf(alter.comment().text()));
      }
    }
    rewriter.changeSchema(new SchemaChange.OfTable(stored, Set.copyOf(added)));
  }

  private void check(
      ExpectedTable table,
      TableRecord record,
      List<CqlIdentifier> changed,
      Set<CqlIdentifier> added) {
    for (CqlIdentifier column : changed) {
      if (record.columns().containsKey(column) && table.schema().isBlob(column)) {
        throw new SchemaMismatch(
            table.label(column) + " is encrypted, says the table's record, " + SchemaPlanner.BOUND);
      }
    }
    for (CqlIdentifier column : added) {
      if (table.isInPolicy(column) && !record.keyringId().equals(keyring.id())) {
        throw new SchemaMismatch(
            RecordCheck.otherKeyring(table.label(column), record.keyringId(), keyring.id())
                + RecordCheck.orReplace(table));
      }
    }
  }

  private void setComment(Command.Comment option, TableComment comment) {
    rewriter.replace(option.span(), option.replacement(comment.toString()));
  }
}
