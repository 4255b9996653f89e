package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Plans ALTER TYPE and DROP TYPE. The server protects a type that a column uses, but it sees an
 * encrypted column as a blob.
 */
record TypePlanner(Catalog catalog, CqlIdentifier keyspace) {

  SchemaChange plan(Command.ChangeType change) {
    CqlIdentifier name = change.type().name();
    Optional<UserDefinedType> type = catalog.schema().type(keyspace, name);
    List<String> users = type.isEmpty() ? List.of() : columnsThatUse(name);
    if (users.isEmpty()) {
      return new SchemaChange.Complete();
    }
    return switch (change.kind()) {
      case ADD_FIELD, RENAME_FIELDS ->
          new SchemaChange.OfType(keyspace, name, TypeRecord.of(type.orElseThrow()));
      case DROP, RETYPE_FIELD ->
          throw new SchemaMismatch(
              "The user type %s is still used by the encrypted %s, whose stored values would lose their meaning. Drop the column first"
                  .formatted(CqlNames.cql(keyspace, name), String.join(", ", users)));
    };
  }

  /** Goes by the records too, since this client's policy may lack the column. */
  List<String> columnsThatUse(CqlIdentifier type) {
    List<String> users = new ArrayList<>();
    for (CqlIdentifier name : catalog.schema().tableNames(keyspace)) {
      ExpectedTable table = catalog.expected(new QualifiedName(keyspace, name)).orElseThrow();
      Predicate<ColumnRecord> usesType = column -> column.userTypes().containsKey(type);
      for (CqlIdentifier column : table.schema().columns().keySet()) {
        Optional<ColumnRecord> byPolicy =
            Optional.ofNullable(table.encrypted().get(column)).map(ProtectedColumn::record);
        Optional<ColumnRecord> byRecord = table.record().map(all -> all.columns().get(column));
        if (table.schema().isBlob(column)
            && (byPolicy.filter(usesType).isPresent() || byRecord.filter(usesType).isPresent())) {
          users.add(table.label(column));
        }
      }
    }
    return users;
  }
}
