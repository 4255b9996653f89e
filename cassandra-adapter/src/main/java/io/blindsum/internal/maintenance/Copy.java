package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.Names;
import io.blindsum.internal.value.CqlTypes;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/**
 * Copies rows to the stored table with their write times and expiry. It writes no null, so a copy
 * never hides what the application wrote, and copying twice does no harm. Thread-safe.
 */
final class Copy implements Scan.Visitor {
  /** Older than any deletion. CQL does not reveal the write time of a row that is only a key. */
  private static final long BARE_ROW_TIME = 0;

  private final TablePair tables;
  private final boolean inserted;
  private final Problems problems;
  private final LongAdder rows = new LongAdder();

  /**
   * Makes a copier.
   *
   * @param inserted whether rows are taken to come from INSERT, and so to outlive their columns
   */
  Copy(TablePair tables, boolean inserted, Problems problems) {
    this.tables = tables;
    this.inserted = inserted;
    this.problems = problems;
  }

  long rows() {
    return rows.sum();
  }

  @Override
  public boolean visit(Section section, Entry entry) {
    return problems.attempt(() -> tables.describe(entry.key()), () -> copy(section, entry));
  }

  private void copy(Section section, Entry entry) {
    Entry row =
        new Entry(tables.target.keyFrom(tables.source, entry.key()), Map.of(), entry.readAt());
    Map<Stamp, Map<CqlIdentifier, ByteBuffer>> groups = new HashMap<>();
    Map<ColumnMetadata, Field> multiCell = new LinkedHashMap<>();
    for (ColumnMetadata column : tables.targetOf(section).columns()) {
      CqlIdentifier name = column.getName();
      Field field = entry.fields().get(name);
      if (field != null && CqlTypes.isMultiCell(column.getType())) {
        multiCell.put(column, field);
      } else if (field != null) {
        ByteBuffer stored = tables.target.seal(name, tables.sourceValue(name, field.value()));
        if (stored != null) {
          groups.computeIfAbsent(oneStamp(name, field), key -> new HashMap<>()).put(name, stored);
        }
      }
    }
    StampedWriter writer = tables.writerOf(section);
    if (entry.fields().isEmpty()) {
      writer.insert(row, Map.of(), new Stamp(BARE_ROW_TIME, section.expiryOfBareRow(entry)));
    } else if (inserted && !section.isStatic()) {
      // The oldest cell is the best witness of the INSERT: what deletes all cells deletes this too.
      Stamp oldest =
          entry.fields().values().stream()
              .flatMap(field -> field.stamps().stream())
              .min(Comparator.comparingLong(Stamp::writeTime))
              .orElseThrow();
      writer.insert(row, Objects.requireNonNullElse(groups.remove(oldest), Map.of()), oldest);
    }
    groups.forEach((stamp, values) -> writer.update(row, values, stamp));
    multiCell.forEach((column, field) -> writer.updateParts(row, column, field, null));
    if (!section.isStatic()) {
      rows.increment();
    }
  }

  /** An encrypted collection is one cell, which cannot expire in parts. */
  private static Stamp oneStamp(CqlIdentifier name, Field field) {
    if (field.stamps().stream().map(Stamp::expiry).distinct().count() > 1) {
      throw new BlindsumException(
          "the parts of "
              + Names.cql(name)
              + " expire at different times, but encrypted they are one cell. Write the value whole");
    }
    return field.newest();
  }
}
