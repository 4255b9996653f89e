package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.check.CellHeaders;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.CellTimes;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.StoredRow;
import io.blindsum.internal.rows.StoredValue;
import io.blindsum.internal.rows.TimestampedWriter;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts one table's cells of a key version, at the job's consistency. Used once. */
final class VersionScan {
  private final Maintenance job;
  private final CellTable table;
  private final Set<CqlIdentifier> columns;
  private final int version;
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();
  private final Map<ColumnGroup, TimestampedWriter> writers = new ConcurrentHashMap<>();
  private final Set<CqlIdentifier> equalityColumns = ConcurrentHashMap.newKeySet();
  private volatile boolean sawKeyring;

  VersionScan(Maintenance job, CellTable table, Set<CqlIdentifier> columns, int version) {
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
    boolean repairIsOff = !job.queries.repairsOnRead(table);
    String setRepair = "ALTER TABLE " + table.name + " WITH read_repair = ";
    try {
      if (repairIsOff) {
        job.listener.note(
            "Switching read repair on for this scan. If the command is killed, run: %s'NONE'"
                .formatted(setRepair));
        job.backend.alterSchema(setRepair + "'BLOCKING'");
      }
      scan("Mending the replicas of ", (group, entry) -> count(group, entry) && mend(group, entry));
    } finally {
      if (repairIsOff) {
        job.backend.alterSchema(setRepair + "'NONE'");
      }
    }
  }

  /** Each column that has cells of the version, but for equality cells, with their number. */
  List<String> uses() {
    return new TreeMap<>(counts)
        .entrySet().stream()
            .map(
                use -> "%s.%s (%d cells)".formatted(table.name, use.getKey(), use.getValue().sum()))
            .toList();
  }

  /** The columns that have equality cells of the version. */
  Set<CqlIdentifier> equalityColumns() {
    return equalityColumns;
  }

  /** Whether the table has a cell of the keyring, of any version. */
  boolean sawKeyring() {
    return sawKeyring;
  }

  private void scan(String activity, TableScan.RowVisitor visitor) {
    new TableScan(ColumnGroup.covering(job.queries, table, columns), job.limits, visitor)
        .run(activity + table.name, ScanCheckpoint.none(), job.listener);
  }

  private boolean count(ColumnGroup group, StoredRow entry) {
    for (Map.Entry<CqlIdentifier, ByteBuffer> cell : table.values(entry, columns).entrySet()) {
      Optional<CellHeader> header = CellHeaders.of(cell.getValue(), job.keyring().id());
      if (header.isPresent()) {
        sawKeyring = true;
      }
      Optional<Integer> kind =
          header.filter(found -> found.keyVersion() == version).map(CellHeader::kind);
      if (kind.equals(Optional.of(CellHeader.EQUALITY))) {
        equalityColumns.add(cell.getKey());
      } else if (kind.isPresent()) {
        counts.computeIfAbsent(CqlNames.cql(cell.getKey()), key -> new LongAdder()).increment();
      }
    }
    return true;
  }

  private boolean mend(ColumnGroup group, StoredRow entry) {
    Map<CellTimes, Map<CqlIdentifier, ByteBuffer>> byTimes = new HashMap<>();
    for (CqlIdentifier name : columns) {
      StoredValue field = entry.fields().get(name);
      if (field != null) {
        byTimes.computeIfAbsent(field.newest(), times -> new HashMap<>()).put(name, field.value());
      }
    }
    for (Map.Entry<CellTimes, Map<CqlIdentifier, ByteBuffer>> same : byTimes.entrySet()) {
      TimestampedWriter writer =
          writers.computeIfAbsent(group, key -> new TimestampedWriter(key, true));
      writer.update(entry, same.getValue(), same.getKey());
    }
    return true;
  }

  private boolean isReplicated() {
    return job.backend.ring(table.name.keyspace()).orElseThrow().values().stream()
        .anyMatch(replicas -> replicas.size() != 1);
  }
}
