package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.internal.check.CellHeaders;
import io.blindsum.internal.check.SchemaWriter;
import io.blindsum.internal.cql.CqlNames;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts one table's cells of a key version, at the job's consistency. Used once. */
final class VersionScan {
  private final MaintenanceContext job;
  private final TableMetadata table;
  private final Set<CqlIdentifier> columns;
  private final int version;
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
  private final Map<ColumnGroup, TimestampedWriter> writers = new ConcurrentHashMap<>();
  private volatile boolean sawKeyring;

  VersionScan(MaintenanceContext job, TableMetadata table, Set<CqlIdentifier> columns, int version) {
    this.job = job;
    this.table = table;
    this.columns = columns;
    this.version = version;
  }

  /** Reads the table, and writes nothing. */
  void read() {
    scan("Scanning ", this::count);
  }

  /**
   * Reads the table, and leaves no replica with a cell that the result hides.
   *
   * <p>A read shows only the newest of the replicas' cells, and no request can be tied to one
   * replica. So each cell that is read is written back to all of them, with its own write time. A
   * deletion cannot be read, and only the server can hand it to a replica that missed it: where
   * read repair is off, it is switched on for the time of the scan.
   */
  void readAndMend() {
    if (!isReplicated()) {
      read();
      return;
    }
    boolean repairIsOff = !job.server.repairsOnRead(table);
    String setRepair = "ALTER TABLE " + MaintenanceContext.nameOf(table) + " WITH read_repair = ";
    try {
      if (repairIsOff) {
        job.observer.note(
            "Switching read repair on for this scan. If the command is killed, run: %s'NONE'"
                .formatted(setRepair));
        SchemaWriter.execute(job.session, setRepair + "'BLOCKING'");
      }
      scan(
          "Mending the replicas of ",
          (section, entry) -> count(section, entry) && mend(section, entry));
    } finally {
      if (repairIsOff) {
        SchemaWriter.execute(job.session, setRepair + "'NONE'");
      }
    }
  }

  /** Each column that has cells of the version, with their number. */
  List<String> uses() {
    return new TreeMap<>(counts)
        .entrySet().stream()
            .map(
                use ->
                    "%s.%s (%d cells)"
                        .formatted(MaintenanceContext.nameOf(table), use.getKey(), use.getValue().sum()))
            .toList();
  }

  /** Whether the table has a cell of the keyring, of any version. */
  boolean sawKeyring() {
    return sawKeyring;
  }

  private void scan(String activity, TableScan.RowVisitor visitor) {
    new TableScan(ColumnGroup.covering(job.server, table, columns), job.pace, visitor)
        .run(activity + MaintenanceContext.nameOf(table), ScanCheckpoint.none(), job.observer);
  }

  private boolean count(ColumnGroup section, StoredRow entry) {
    CellTable.values(section, entry, columns)
        .forEach(
            (name, cell) ->
                CellHeaders.of(cell, job.keyring.id())
                    .ifPresent(
                        header -> {
                          sawKeyring = true;
                          if (header.keyVersion() == version) {
                            counts
                                .computeIfAbsent(CqlNames.cql(name), key -> new LongAdder())
                                .increment();
                          }
                        }));
    return true;
  }

  private boolean mend(ColumnGroup section, StoredRow entry) {
    Map<CellTimes, Map<CqlIdentifier, ByteBuffer>> groups = new HashMap<>();
    entry
        .fields()
        .forEach(
            (name, field) -> {
              if (columns.contains(name)) {
                groups
                    .computeIfAbsent(field.newest(), stamp -> new HashMap<>())
                    .put(name, field.value());
              }
            });
    groups.forEach(
        (stamp, cells) ->
            writers
                .computeIfAbsent(section, key -> new TimestampedWriter(job.server, key, true))
                .update(entry, cells, stamp));
    return true;
  }

  private boolean isReplicated() {
    TokenMap ring = job.session.getMetadata().getTokenMap().orElseThrow();
    return ring.getTokenRanges().stream()
        .anyMatch(range -> ring.getReplicas(table.getKeyspace(), range).size() != 1);
  }
}
