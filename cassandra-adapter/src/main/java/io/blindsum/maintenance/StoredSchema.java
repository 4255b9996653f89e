package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.check.NewTables;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.value.CqlTypes;
import java.util.List;
import java.util.Map;

/** Creates the stored table of a migration from the old one. */
final class StoredSchema {
  private StoredSchema() {}

  /** Refuses an old table that cannot be copied faithfully under the policy. */
  static void checkSource(
      Maintenance job, CellTable source, Map<CqlIdentifier, ProtectedColumn> encrypted) {
    String name = source.name.toString();
    for (CqlIdentifier column : source.schema.columns().keySet()) {
      DataType type = source.schema.typeOf(column);
      ProtectedColumn rule = encrypted.get(column);
      if (type.equals(DataTypes.COUNTER)) {
        throw new BlindsumException(
            name + " has counters, which can be neither encrypted nor copied while they change");
      } else if (rule != null
          && !type.equals(DataTypes.BLOB)
          && !CqlTypes.canonicalName(type).equals(CqlTypes.canonicalName(rule.type()))) {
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
      Maintenance job,
      CellTable source,
      CqlIdentifier name,
      Map<CqlIdentifier, ProtectedColumn> encrypted) {
    // The server's own text has every option, even those that the driver does not know.
    String old = definition(job, source);
    String body = old.substring(old.indexOf('\n'));
    for (CqlIdentifier column : encrypted.keySet()) {
      body = asBlob(body, column, source.schema.statics().contains(column));
    }
    QualifiedName table = new QualifiedName(source.name.keyspace(), name);
    NewTables.create(
        job.backend,
        table,
        "CREATE TABLE IF NOT EXISTS " + table + " (" + body,
        job.records.newRecord().withColumns(ProtectedColumn.records(encrypted.values())));
    job.listener.note("Created " + table + ".");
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

  /** Names the indexes and views that the application would miss after the cut-over. */
  static void noteDependents(Maintenance job, CellTable source, CellTable target) {
    source
        .schema
        .indexTargets()
        .forEach(
            (index, indexed) -> {
              if (!target.schema.indexTargets().containsValue(indexed)) {
                job.listener.note(
                    "The index %s is not copied. If you need it, create one on %s before the cut-over."
                        .formatted(CqlNames.cql(index), target.name));
              }
            });
    for (CqlIdentifier view : job.backend.schema().viewNames(source.name)) {
      job.listener.note(
          "The view %s is not copied. It holds the old table's values, and goes stale at the cut-over."
              .formatted(CqlNames.cql(view)));
    }
  }

  private static String definition(Maintenance job, CellTable table) {
    // Its columns are keyspace_name, type, name and create_statement.
    return job.backend.row("DESCRIBE TABLE " + table.name).get(3, TypeCodecs.TEXT);
  }
}
