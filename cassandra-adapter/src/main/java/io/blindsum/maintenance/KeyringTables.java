package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.SystemKeyspaces;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the columns that may hold a keyring's cells. A policy can be stale, so this goes by records
 * and samples too.
 */
final class KeyringTables {

  private KeyringTables() {}

  /**
   * Asks the server for its tables, since the driver's metadata may leave keyspaces out.
   *
   * @param earlier columns that count whatever their sample shows now
   */
  static Map<CellTable, Set<CqlIdentifier>> find(
      Maintenance job, Map<QualifiedName, Set<CqlIdentifier>> earlier, Consumer<String> notes) {
    if (!job.backend.isSchemaAgreed()) {
      throw new BlindsumException(
          "The nodes do not agree on the schema, so a table could be missed. Run the command again");
    }
    job.backend.refreshSchema();
    Map<CellTable, Set<CqlIdentifier>> tables = new LinkedHashMap<>();
    Set<TablePolicy> present = new HashSet<>();
    String all = "SELECT keyspace_name, table_name, comment FROM system_schema.tables";
    for (ByteRow row : job.backend.rows(all, job.backend::newAttributes).toList()) {
      CqlIdentifier keyspace = CqlIdentifier.fromInternal(row.get(0, TypeCodecs.TEXT));
      CqlIdentifier name = CqlIdentifier.fromInternal(row.get(1, TypeCodecs.TEXT));
      Optional<TablePolicy> rules = job.inspector.catalog().entryFor(keyspace, name);
      rules.flatMap(entry -> job.policy.table(keyspace, entry.table())).ifPresent(present::add);
      boolean known =
          rules.isPresent()
              || TableComment.of(row.get(2) == null ? "" : row.get(2, TypeCodecs.TEXT))
                  .recordOf(job.keyring().id())
                  .isPresent();
      if (known || (!SystemKeyspaces.contains(keyspace) && job.find(keyspace, name).isPresent())) {
        CellTable table = job.require(keyspace, name);
        Set<CqlIdentifier> columns =
            columns(job, job.expected(table), earlier.getOrDefault(table.name, Set.of()), notes);
        if (known || !columns.isEmpty()) {
          tables.put(table, columns);
        }
      }
    }
    if (present.isEmpty() && !job.policy.tables().isEmpty()) {
      throw new BlindsumException(
          "This cluster has none of the policy's tables. Is it the right one?");
    }
    for (TablePolicy rules : job.policy.tables()) {
      if (!present.contains(rules)) {
        notes.accept("This cluster has no table " + rules + ".");
      }
    }
    return tables;
  }

  private static Set<CqlIdentifier> columns(
      Maintenance job, ExpectedTable table, Set<CqlIdentifier> earlier, Consumer<String> notes) {
    Set<CqlIdentifier> recorded =
        table
            .schema()
            .comment()
            .recordOf(job.keyring().id())
            .map(record -> record.columns().keySet())
            .orElse(Set.of());
    Set<CqlIdentifier> columns = new HashSet<>();
    List<CqlIdentifier> others = new ArrayList<>();
    for (CqlIdentifier column : table.schema().columns().keySet()) {
      if (table.schema().isBlob(column)
          && (table.isInPolicy(column)
              || table.encryptedLater(column).isPresent()
              || recorded.contains(column)
              || earlier.contains(column))) {
        columns.add(column);
      } else if (table.schema().isBlob(column)) {
        others.add(column);
      }
    }
    try {
      Map<CqlIdentifier, Set<String>> keyrings = job.inspector.keyringsIn(table.name(), others);
      keyrings.values().removeIf(ids -> !ids.contains(job.keyring().id()));
      columns.addAll(keyrings.keySet());
    } catch (UnauthorizedException | ReadFailureException e) {
      // It may be another application's table, which must not stop this one's work.
      notes.accept(
          "The plain blobs of %s are taken to hold no cell, as they were not read: %s."
              .formatted(table.name(), e.getMessage()));
    }
    return columns;
  }
}
