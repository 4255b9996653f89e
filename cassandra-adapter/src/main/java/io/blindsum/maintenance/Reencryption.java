package io.blindsum.maintenance;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.CellTimes;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.JobAbortedException;
import io.blindsum.internal.rows.StoredRow;
import io.blindsum.internal.rows.StoredValue;
import io.blindsum.internal.rows.TimestampedWriter;
import io.blindsum.policy.ColumnPolicy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Moves cells to the active key version, and to the policy's scheme and scale, while the
 * application keeps writing.
 */
final class Reencryption {
  /*
   * A cell is written again with its own write time and second of expiry. Cassandra breaks that tie
   * by bytes, and a cell starts with its format and its key version, so the new cell replaces the one that was
   * read and nothing else: a later write has a later time, and a deletion wins a tie. Each row is
   * then read back, and done again if an old cell is still there.
   */
  private static final int ATTEMPTS = 5;

  private final Maintenance job;
  private final CellTable table;
  private final RowFailures problems;
  private final Map<ColumnGroup, TimestampedWriter> writers = new HashMap<>();
  private final LongAdder seen = new LongAdder();
  private final LongAdder rewritten = new LongAdder();

  private Reencryption(Maintenance job, CellTable table, List<ColumnGroup> groups) {
    this.job = job;
    this.table = table;
    this.problems = new RowFailures(job.listener);
    groups.forEach(group -> writers.put(group, new TimestampedWriter(group, true)));
  }

  /** Takes a table, or the old and the new one of a dual-write. */
  static ReencryptionReport run(
      Maintenance job, List<CellTable> tables, List<CqlIdentifier> columns, Path checkpointFile) {
    columns.forEach(column -> requireMovable(tables, column));
    Map<CellTable, Map<CqlIdentifier, ColumnPolicy>> chosen = new LinkedHashMap<>();
    tables.forEach(table -> chosen.put(table, choose(table, columns, job.listener)));
    chosen.forEach((table, own) -> job.requireAgreement(table, own::containsKey));
    if (job.keyring().newestVersion() > job.keyring().activeVersion()) {
      job.listener.note(
          "Key version %d is not active yet, so cells move to version %d."
              .formatted(job.keyring().newestVersion(), job.keyring().activeVersion()));
    }
    List<ReencryptionReport> reports = new ArrayList<>();
    chosen.forEach(
        (table, own) -> {
          Path file =
              job.expected(table).isOldTable()
                  ? checkpointFile.resolveSibling(checkpointFile.getFileName() + ".old")
                  : checkpointFile;
          reports.add(scan(job, table, own, file));
        });
    return new ReencryptionReport(
        reports.stream().mapToLong(ReencryptionReport::cells).sum(),
        reports.stream().mapToLong(ReencryptionReport::rewrittenCells).sum(),
        reports.stream().mapToLong(ReencryptionReport::failedRows).sum());
  }

  private static ReencryptionReport scan(
      Maintenance job,
      CellTable table,
      Map<CqlIdentifier, ColumnPolicy> chosen,
      Path checkpointFile) {
    List<ColumnGroup> groups = ColumnGroup.holding(job.queries, table, chosen.keySet());
    Reencryption work;
    int version;
    do {
      // A version that is activated meanwhile leaves the ranges before it behind.
      version = job.keyring().activeVersion();
      work = new Reencryption(job, table, groups);
      ScanCheckpoint checkpoint = job.checkpoint(checkpointFile, "reencrypt" + chosen, table);
      new TableScan(groups, job.limits, work::visit)
          .run("Re-encrypting " + table.name, checkpoint, job.listener);
    } while (job.keyring().activeVersion() != version);
    return new ReencryptionReport(work.seen.sum(), work.rewritten.sum(), work.problems.count());
  }

  private static void requireMovable(List<CellTable> tables, CqlIdentifier name) {
    List<ProtectedColumn> columns =
        tables.stream().map(table -> table.encrypted.get(name)).filter(Objects::nonNull).toList();
    if (columns.isEmpty()) {
      throw new BlindsumException(
          "The policy encrypts no column " + CqlNames.cql(name) + " of " + tables.get(0).name);
    } else if (columns.stream().allMatch(column -> column.policy().equality())) {
      throw new BlindsumException(staysOnItsVersion(columns.get(0)));
    }
  }

  private static Map<CqlIdentifier, ColumnPolicy> choose(
      CellTable table, List<CqlIdentifier> named, MaintenanceListener listener) {
    Map<CqlIdentifier, ColumnPolicy> chosen = new LinkedHashMap<>();
    for (CqlIdentifier name : named.isEmpty() ? table.encrypted.keySet() : named) {
      ProtectedColumn column = table.encrypted.get(name);
      if (column != null && column.policy().equality()) {
        listener.note(staysOnItsVersion(column));
      } else if (column != null) {
        chosen.put(name, column.policy());
      }
    }
    return chosen;
  }

  private static String staysOnItsVersion(ProtectedColumn column) {
    return "%s stays on key-version %d, so that look-ups find it. It moves with `blindsum migrate`."
        .formatted(column.label(), column.policy().keyVersion());
  }

  private boolean visit(ColumnGroup group, StoredRow entry) {
    seen.add(entry.fields().size());
    return problems.attempt(() -> job.describe(table, entry.key()), () -> rewrite(group, entry));
  }

  private void rewrite(ColumnGroup group, StoredRow first) {
    TimestampedWriter writer = requireNonNull(writers.get(group));
    Set<CqlIdentifier> touched = new HashSet<>();
    Map<CqlIdentifier, String> failures = new LinkedHashMap<>();
    Optional<StoredRow> current = Optional.of(first);
    for (int attempt = 0; current.isPresent(); attempt++) {
      StoredRow entry = current.get();
      Map<CellTimes, Map<CqlIdentifier, ByteBuffer>> replacements = replacements(entry, failures);
      if (replacements.isEmpty()) {
        break;
      } else if (attempt == ATTEMPTS) {
        throw new BlindsumException(
            "an old cell is still there. Does a client write with an old keyring?");
      }
      for (Map.Entry<CellTimes, Map<CqlIdentifier, ByteBuffer>> same : replacements.entrySet()) {
        if (attempt == 0) {
          writer.update(entry, same.getValue(), same.getKey());
        } else {
          writer.updateWithShortestTtl(entry, same.getValue(), same.getKey());
        }
        touched.addAll(same.getValue().keySet());
      }
      current = group.read(entry.key());
    }
    rewritten.add(touched.size());
    if (current.isPresent() && !failures.isEmpty()) {
      throw new BlindsumException(String.join("; ", failures.values()));
    }
  }

  /** New cells for an entry's old ones, by stamp. One bad cell does not hold back the others. */
  private Map<CellTimes, Map<CqlIdentifier, ByteBuffer>> replacements(
      StoredRow entry, Map<CqlIdentifier, String> failures) {
    Map<CellTimes, Map<CqlIdentifier, ByteBuffer>> groups = new HashMap<>();
    failures.clear();
    for (Map.Entry<CqlIdentifier, StoredValue> field : entry.fields().entrySet()) {
      try {
        ByteBuffer cell = replacement(field.getKey(), field.getValue().value(), entry.key());
        if (cell != null) {
          groups
              .computeIfAbsent(field.getValue().newest(), stamp -> new HashMap<>())
              .put(field.getKey(), cell);
        }
      } catch (JobAbortedException e) {
        throw e;
      } catch (BlindsumException e) {
        failures.put(field.getKey(), String.valueOf(e.getMessage()));
      }
    }
    return groups;
  }

  private @Nullable ByteBuffer replacement(
      CqlIdentifier name, ByteBuffer cell, List<ByteBuffer> key) {
    ProtectedColumn column = requireNonNull(table.encrypted.get(name));
    CellHeader wanted = job.ciphers.of(column).currentHeader();
    ByteBuffer value = table.open(name, cell, key);
    CellHeader found = CellHeader.of(cell);
    if (found.keyVersion() < wanted.keyVersion()) {
      return table.seal(name, value, key);
    } else if (found.keyVersion() == wanted.keyVersion() && !found.equals(wanted)) {
      throw new JobAbortedException(
          "%s has cells of key version %d in another scheme or scale than the policy's. A cell is only replaced by one of a newer version: run `blindsum keys rotate` and `blindsum keys activate` first"
              .formatted(column.label(), found.keyVersion()));
    }
    return null;
  }
}
