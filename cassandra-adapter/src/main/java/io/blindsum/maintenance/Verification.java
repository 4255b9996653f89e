package io.blindsum.maintenance;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.rows.CellTable;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.StoredRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Opens every cell of a table, and counts the sound ones by column and key version. */
final class Verification {
  private final Maintenance job;
  private final CellTable table;
  private final RowFailures problems;
  private final Map<CqlIdentifier, Map<Integer, LongAdder>> counts = new LinkedHashMap<>();

  private Verification(CellTable table, Maintenance job, RowFailures problems) {
    this.job = job;
    this.table = table;
    this.problems = problems;
    table.encrypted.keySet().forEach(name -> counts.put(name, new ConcurrentHashMap<>()));
  }

  /** Takes a table, or the old and the new one of a dual-write. */
  static VerificationReport run(Maintenance job, List<CellTable> tables) {
    tables.forEach(job::requireUnmaskedKey);
    RowFailures problems = new RowFailures(job.listener);
    List<VerificationReport.VersionCount> old =
        tables.size() > 1 ? scan(job, tables.get(0), problems) : List.of();
    List<VerificationReport.VersionCount> counts =
        scan(job, tables.get(tables.size() - 1), problems);
    return new VerificationReport(counts, old, problems.count());
  }

  private static List<VerificationReport.VersionCount> scan(
      Maintenance job, CellTable table, RowFailures problems) {
    Verification verification = new Verification(table, job, problems);
    List<ColumnGroup> groups = ColumnGroup.covering(job.queries, table, table.encrypted.keySet());
    new TableScan(groups, job.limits, verification::check)
        .run("Verifying " + table.name, ScanCheckpoint.none(), job.listener);
    return verification.result();
  }

  private boolean check(ColumnGroup group, StoredRow entry) {
    List<String> reasons = new ArrayList<>();
    table
        .values(entry, counts.keySet())
        .forEach(
            (name, cell) -> {
              try {
                check(name, cell, entry.key());
              } catch (BlindsumException e) {
                reasons.add(String.valueOf(e.getMessage()));
              }
            });
    if (!reasons.isEmpty()) {
      problems.add(job.describe(table, entry.key()), String.join("; ", reasons));
    }
    return reasons.isEmpty();
  }

  private void check(CqlIdentifier name, ByteBuffer cell, List<ByteBuffer> key) {
    ProtectedColumn column = requireNonNull(table.encrypted.get(name));
    CellHeader header = job.ciphers.of(column).header(cell);
    if (column.policy().equality() && !header.equals(job.ciphers.of(column).currentHeader())) {
      throw new BlindsumException(
          "%s: look-ups miss this cell, which is not an equality cell of key-version %d"
              .formatted(column.label(), column.policy().keyVersion()));
    }
    table.open(name, cell, key);
    requireNonNull(counts.get(name))
        .computeIfAbsent(header.keyVersion(), version -> new LongAdder())
        .increment();
  }

  private List<VerificationReport.VersionCount> result() {
    List<VerificationReport.VersionCount> all = new ArrayList<>();
    counts.forEach(
        (name, versions) ->
            new TreeMap<>(versions)
                .forEach(
                    (version, cells) ->
                        all.add(new VerificationReport.VersionCount(name, version, cells.sum()))));
    return all;
  }
}
