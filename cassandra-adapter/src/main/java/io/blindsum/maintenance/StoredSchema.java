package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.TablePropertiesException;
import io.blindsum.internal.check.NewTables;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.value.CqlTypes;
import java.util.LinkedHashMap;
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
    if (describe(job, source.name).columns().contains(" MASKED WITH ")) {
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
    DescribedTable old = describe(job, source.name);
    String columns = old.columns();
    for (CqlIdentifier column : encrypted.keySet()) {
      columns = asBlob(columns, column, source.schema.statics().contains(column));
    }
    QualifiedName table = new QualifiedName(source.name.keyspace(), name);
    TableRecord record =
        job.records.newRecord().withColumns(ProtectedColumn.records(encrypted.values()));
    DescribedTable wanted = new DescribedTable(columns, old.options());
    boolean hasAllOptions;
    try {
      hasAllOptions =
          NewTables.create(job.backend, table, wanted.createCql(table), record, job.listener::note);
    } catch (TablePropertiesException | ServerError e) {
      if (e instanceof ServerError && !TablePropertiesException.mayExplain(e)) {
        throw e;
      }
      NewTables.create(
          job.backend, table, wanted.bare().createCql(table), record, job.listener::note);
      hasAllOptions = false;
    }
    job.listener.note("Created " + table + ".");
    if (!hasAllOptions) {
      setOneByOne(job, table, old.properties());
    }
  }

  /**
   * Names the old table's options that a stored table from an earlier run, or the user's own,
   * lacks.
   */
  static void noteOptions(Maintenance job, CellTable source, QualifiedName target) {
    List<String> missing = lackedBy(job, target, describe(job, source.name).properties());
    if (!missing.isEmpty()) {
      job.listener.note(
          "%s has other options than the old table. To make them alike, run `ALTER TABLE %s WITH %s`."
              .formatted(target, target, String.join(" AND ", missing)));
    }
  }

  /** Sets the properties that differ from the defaults, since guardrails may allow just those. */
  private static void setOneByOne(Maintenance job, QualifiedName table, List<String> properties) {

    String alter = "ALTER TABLE " + table + " WITH ";
    Map<String, String> reasons = new LinkedHashMap<>();
    for (String property : lackedBy(job, table, properties)) {
      try {
        job.backend.alterSchema(alter + property);
      } catch (TablePropertiesException e) {
        reasons.put(property, e.reason());
      } catch (BlindsumException | DriverException e) {
        reasons.put(property, String.valueOf(e.getMessage()));
      }
    }
    if (!reasons.isEmpty()) {
      throw new BlindsumException(
          "%s lacks options of the old table, and no row was copied. %s. Have a superuser run `%s`, or accept the defaults, and then run the command again"
              .formatted(
                  table,
                  String.join(". ", reasons.values()),
                  alter + String.join(" AND ", reasons.keySet())));
    }
  }

  private static List<String> lackedBy(
      Maintenance job, QualifiedName table, List<String> properties) {
    List<String> present = describe(job, table).properties();
    return properties.stream().filter(property -> !present.contains(property)).toList();
  }

  private static String asBlob(String body, CqlIdentifier column, boolean isStatic) {
    for (String spelling : List.of(column.asCql(false), column.asInternal())) {
      String start = "\n    " + spelling + " ";
      int from = body.indexOf(start);
      if (from >= 0) {
        int to = (body + "\n").indexOf('\n', from + start.length());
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

  private static DescribedTable describe(Maintenance job, QualifiedName table) {
    // Its columns are keyspace_name, type, name and create_statement.
    return DescribedTable.of(job.backend.row("DESCRIBE TABLE " + table).get(3, TypeCodecs.TEXT));
  }
}
