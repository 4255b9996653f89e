package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.plan.ProtectedColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Opens every cell of a table, and counts the sound ones by column and key version. */
public final class Verification {
  private final CellTable table;
  private final RowFailures problems;
  private final Map<CqlIdentifier, Map<Integer, LongAdder>> counts = new LinkedHashMap<>();

  /** How many sound cells of a column are under one key version. */
  public record VersionCount(CqlIdentifier column, int keyVersion, long cells) {}

  /** The counts, in the policy's order of columns and oldest version first. */
  public record VerificationReport(List<VersionCount> counts, long damagedRows) {}

  private Verification(CellTable table, MaintenanceListener observer) {
    this.table = table;
    this.problems = new RowFailures(observer);
    table.encrypted().keySet().forEach(name -> counts.put(name, new ConcurrentHashMap<>()));
  }

  /** Checks the table that the application knows by this name. It writes nothing. */
  public static VerificationReport run(MaintenanceContext job, CqlIdentifier keyspace, CqlIdentifier name) {
    CellTable table = job.stored(keyspace, name);
    Verification verification = new Verification(table, job.observer);
    List<ColumnGroup> sections =
        ColumnGroup.covering(job.server, table.metadata(), table.encrypted().keySet());
    new TableScan(sections, job.pace, verification::check)
        .run("Verifying " + table.name(), ScanCheckpoint.none(), job.observer);
    return verification.result();
  }

  private boolean check(ColumnGroup section, StoredRow entry) {
    List<String> reasons = new ArrayList<>();
    CellTable.values(section, entry, counts.keySet())
        .forEach(
            (name, cell) -> {
              try {
                check(name, cell);
              } catch (BlindsumException e) {
                reasons.add(String.valueOf(e.getMessage()));
              }
            });
    if (!reasons.isEmpty()) {
      problems.add(table.describe(entry.key()), String.join("; ", reasons));
    }
    return reasons.isEmpty();
  }

  private void check(CqlIdentifier name, ByteBuffer cell) {
    table.open(name, cell);
    CellHeader header = CellHeader.of(cell);
    ProtectedColumn column = Objects.requireNonNull(table.encrypted().get(name));
    if (column.policy().equality()
        && !header.equals(table.cells().cipher(column).currentHeader())) {
      throw new BlindsumException(
          "%s: look-ups miss this cell, which is not an equality cell of key-version %d"
              .formatted(column.label(), column.policy().keyVersion()));
    }
    Objects.requireNonNull(counts.get(name))
        .computeIfAbsent(header.keyVersion(), version -> new LongAdder())
        .increment();
  }

  private VerificationReport result() {
    List<VersionCount> all = new ArrayList<>();
    counts.forEach(
        (name, versions) ->
            new TreeMap<>(versions)
                .forEach((version, cells) -> all.add(new VersionCount(name, version, cells.sum()))));
    return new VerificationReport(all, problems.count());
  }
}
