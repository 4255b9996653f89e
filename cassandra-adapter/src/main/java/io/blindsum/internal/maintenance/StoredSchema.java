package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.IndexMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.check.SchemaWriter;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.value.CqlTypes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Creates the stored table of a migration from the old one, and checks that the two agree. */
final class StoredSchema {
  private StoredSchema() {}

  /** Refuses an old table that cannot be copied faithfully under the policy. */
  static void checkSource(
      MaintenanceContext job, TableMetadata source, Map<CqlIdentifier, ProtectedColumn> encrypted) {
    String name = CqlNames.cql(source.getKeyspace(), source.getName());
    for (ColumnMetadata column : source.getColumns().values()) {
      DataType type = column.getType();
      ProtectedColumn rule = encrypted.get(column.getName());
      if (type.equals(DataTypes.COUNTER)) {
        throw new BlindsumException(
            name + " has counters, which can be neither encrypted nor copied while they change");
      } else if (rule != null && !type.equals(DataTypes.BLOB) && !same(type, rule.type())) {
        throw new BlindsumException(
            "%s has the type %s in the policy, but %s in the table. Make the policy agree"
                .formatted(rule.label(), rule.policy().type(), type.asCql(true, true)));
      }
    }
    String columns = definition(job, source).split("\n\\) WITH ", 2)[0];
    if (columns.contains(" MASKED WITH ")) {
      throw new BlindsumException(
          name
              + " has a masked column, and a copy could get the mask for the value. Drop the mask");
    }
  }

  /**
   * Creates a table with the old one's key, columns and options, blobs for the cells, and its own
   * record.
   */
  static void create(
      MaintenanceContext job,
      TableMetadata source,
      CqlIdentifier name,
      Map<CqlIdentifier, ProtectedColumn> encrypted) {
    // The server's own text has every option, even those that the driver does not know.
    String old = definition(job, source);
    String body = old.substring(old.indexOf('\n'));
    for (CqlIdentifier column : encrypted.keySet()) {
      boolean isStatic = source.getColumn(column).orElseThrow().isStatic();
      body = asBlob(body, column, isStatic);
    }
    QualifiedName table = new QualifiedName(source.getKeyspace(), name);
    SchemaWriter.createTable(
        job.session,
        table,
        "CREATE TABLE IF NOT EXISTS " + table + " (" + body,
        job.records.newRecord().withColumns(ProtectedColumn.records(encrypted.values())));
    job.observer.note("Created " + table + ".");
  }

  private static String asBlob(String body, CqlIdentifier column, boolean isStatic) {
    for (String spelling : List.of(column.asCql(false), column.asInternal())) {
      String start = "\n    " + spelling + " ";
      int from = body.indexOf(start);
      if (from >= 0) {
        int to = body.indexOf('\n', from + start.length());
        String rest = body.substring(from + start.length(), to);
        return body.substring(0, from + start.length())
            + (isStatic ? "blob static" : "blob")
            + (rest.contains(" PRIMARY KEY") ? " PRIMARY KEY" : "")
            + (rest.endsWith(",") ? "," : "")
            + body.substring(to);
      }
    }
    throw new BlindsumException(
        "Cannot find "
            + CqlNames.cql(column)
            + " in DESCRIBE TABLE. Create the stored table yourself");
  }

  /** Refuses a stored table whose key or columns are not those of the old one. */
  static void checkTarget(TableMetadata source, CellTable target) {
    TableMetadata stored = target.metadata();
    if (!names(source.getPartitionKey()).equals(names(stored.getPartitionKey()))
        || !names(source.getPrimaryKey()).equals(names(stored.getPrimaryKey()))) {
      throw new BlindsumException(target.name() + " has another primary key than the old table");
    }
    for (ColumnMetadata column : source.getColumns().values()) {
      ColumnMetadata twin = stored.getColumns().get(column.getName());
      if (twin == null
          || twin.isStatic() != column.isStatic()
          || !(target.encrypted().containsKey(column.getName())
              || (same(twin.getType(), column.getType())
                  && CqlTypes.isMultiCell(twin.getType())
                      == CqlTypes.isMultiCell(column.getType())))) {
        throw new BlindsumException(
            "%s lacks the old table's column %s, or declares it in another way"
                .formatted(target.name(), CqlNames.cql(column.getName())));
      }
    }
  }

  /** Names the indexes and views that the application would miss after the cut-over. */
  static void noteDependents(MaintenanceContext job, TableMetadata source, CellTable target) {
    Set<String> indexed = new HashSet<>();
    target.metadata().getIndexes().values().forEach(index -> indexed.add(index.getTarget()));
    for (IndexMetadata index : source.getIndexes().values()) {
      if (!indexed.contains(index.getTarget())) {
        job.observer.note(
            "The index %s is not copied. If you need it, create one on %s before the cut-over."
                .formatted(CqlNames.cql(index.getName()), target.name()));
      }
    }
    KeyspaceMetadata keyspace =
        job.session.getMetadata().getKeyspace(source.getKeyspace()).orElseThrow();
    for (CqlIdentifier view : keyspace.getViewsOnTable(source.getName()).keySet()) {
      job.observer.note(
          "The view %s is not copied. It holds the old table's values, and goes stale at the cut-over."
              .formatted(CqlNames.cql(view)));
    }
  }

  private static String definition(MaintenanceContext job, TableMetadata table) {
    String cql = "DESCRIBE TABLE " + CqlNames.cql(table.getKeyspace(), table.getName());
    Row first = Objects.requireNonNull(job.session.execute(cql).one());
    return Objects.requireNonNull(first.getString("create_statement"));
  }

  private static boolean same(DataType left, DataType right) {
    return CqlTypes.canonicalName(left).equals(CqlTypes.canonicalName(right));
  }

  private static List<CqlIdentifier> names(List<ColumnMetadata> columns) {
    return columns.stream().map(ColumnMetadata::getName).toList();
  }
}
