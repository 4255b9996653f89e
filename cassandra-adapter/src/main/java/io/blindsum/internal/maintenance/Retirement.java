package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.Names;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Finds out whether anything still needs a key version. */
public final class Retirement {
  private Retirement() {}

  /**
   * Scans every table that the policy protects, in each keyspace that it matches, and the old table
   * of a migration too.
   *
   * @return how many tables were scanned
   * @throws BlindsumException if the version may not be retired, with all that needs it
   */
  public static int requireUnused(Maintenance job, int version) {
    Keyring unusedResult = job.keyring.retire(version); // Refuses an absent or active version.
    requireUnusedByPolicy(job.policy, version);
    Map<TableMetadata, TablePolicy> tables = tables(job);
    List<String> uses = new ArrayList<>();
    tables.forEach((table, rules) -> uses.addAll(uses(job, table, rules, version)));
    if (!uses.isEmpty()) {
      throw new BlindsumException(
          "Key version %d is still in use: %s. Run `blindsum reencrypt`, or drop a table that was migrated"
              .formatted(version, String.join(", ", uses)));
    }
    return tables.size();
  }

  private static void requireUnusedByPolicy(Policy policy, int version) {
    for (TablePolicy table : policy.tables()) {
      table
          .columns()
          .forEach(
              (name, column) -> {
                if (column.equality() && column.keyVersion() == version) {
                  throw new BlindsumException(
                      "Key version %d is the key-version of the equality column %s.%s. Move that with `blindsum migrate` first"
                          .formatted(version, table, Names.cql(name)));
                }
              });
    }
  }

  /** Asks the server for its tables, since the driver's metadata may leave keyspaces out. */
  private static Map<TableMetadata, TablePolicy> tables(Maintenance job) {
    Map<TableMetadata, TablePolicy> tables = new LinkedHashMap<>();
    for (Row row :
        job.session.execute("SELECT keyspace_name, table_name FROM system_schema.tables")) {
      CqlIdentifier keyspace = CqlIdentifier.fromInternal(Objects.requireNonNull(row.getString(0)));
      CqlIdentifier name = CqlIdentifier.fromInternal(Objects.requireNonNull(row.getString(1)));
      for (TablePolicy rules : job.policy.tables()) {
        if ((rules.table().equals(name) || rules.storedAs().equals(Optional.of(name)))
            && job.policy.table(keyspace, rules.table()).equals(Optional.of(rules))) {
          tables.put(job.require(keyspace, name), rules);
        }
      }
    }
    if (tables.isEmpty() && !job.policy.tables().isEmpty()) {
      throw new BlindsumException(
          "This cluster has none of the policy's tables. Is it the right one?");
    }
    for (TablePolicy rules : job.policy.tables()) {
      if (!tables.containsValue(rules)) {
        job.observer.note("This cluster has no table " + rules + ".");
      }
    }
    return tables;
  }

  private static List<String> uses(
      Maintenance job, TableMetadata table, TablePolicy rules, int version) {
    Set<CqlIdentifier> blobs = new HashSet<>(rules.columns().keySet());
    blobs.removeIf(
        name ->
            table.getColumn(name).filter(one -> one.getType().equals(DataTypes.BLOB)).isEmpty());
    Map<String, LongAdder> counts = new ConcurrentHashMap<>();
    Scan.Visitor count =
        (section, entry) -> {
          CellTable.values(section, entry, blobs)
              .forEach(
                  (name, cell) ->
                      CellTable.headerOf(cell, job.keyring)
                          .filter(header -> header.keyVersion() == version)
                          .ifPresent(
                              header ->
                                  counts
                                      .computeIfAbsent(Names.cql(name), key -> new LongAdder())
                                      .increment()));
          return true;
        };
    String tableName = Names.cql(table.getKeyspace(), table.getName());
    new Scan(Section.covering(job.server, table, blobs), job.pace, count)
        .run("Scanning " + tableName, Checkpoint.none(), job.observer);
    return new TreeMap<>(counts)
        .entrySet().stream()
            .map(use -> "%s.%s (%d cells)".formatted(tableName, use.getKey(), use.getValue().sum()))
            .toList();
  }
}
