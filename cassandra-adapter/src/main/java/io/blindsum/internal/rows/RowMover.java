package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.value.CqlTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Brings rows of the old table to the stored one, with their write times and expiry. Thread-safe.
 *
 * <p>It relies on one rule: a write reaches the old table before the stored one. So a cell that is
 * read in the stored table, and after that is missing from the old one, was deleted, and a
 * tombstone at the cell's own write time can hide nothing newer.
 *
 * @param inserted whether rows are taken to come from INSERT, and so to outlive their columns
 */
public record RowMover(TablePair tables, boolean inserted) {
  /**
   * CQL does not reveal the write time of a row that is only a key. Such a row is written or
   * deleted at time 0 and then at these many milliseconds before now, until that takes effect.
   */
  private static final List<Integer> GUESSED_AGES = List.of(60_000, 1000, 100, 10, 0, -100, -1000);

  /**
   * Writes what a row of the old table holds. It writes no null, and twice does no harm.
   *
   * @return false if the row is only a key and something in the stored table outranks the copy,
   *     which {@link #settle} then mends
   */
  public boolean copy(ColumnGroup group, StoredRow entry) {
    StoredRow row = tables.emptyTargetRow(entry);
    Map<CellTimes, Map<CqlIdentifier, ByteBuffer>> groups = new HashMap<>();
    Map<CqlIdentifier, StoredValue> multiCell = new LinkedHashMap<>();
    for (CqlIdentifier name : tables.targetOf(group).columns()) {
      StoredValue field = entry.fields().get(name);
      if (field != null && CqlTypes.isMultiCell(typeOf(name))) {
        multiCell.put(name, field);
      } else if (field != null) {
        ByteBuffer stored =
            tables.target.seal(
                name, tables.sourceValue(name, field.value(), entry.key()), row.key());
        if (stored != null) {
          groups.computeIfAbsent(oneStamp(name, field), key -> new HashMap<>()).put(name, stored);
        }
      }
    }
    TimestampedWriter writer = tables.writerOf(group);
    if (entry.fields().isEmpty()) {
      long expiry = group.expiryOf(entry).find();
      writer.insert(row, Map.of(), new CellTimes(0, expiry));
      return tables.targetOf(group).expiryOf(row).isAround(expiry);
    } else if (inserted && !group.isStatic()) {
      // The oldest cell is the best witness of the INSERT: what deletes all cells deletes this too.
      CellTimes oldest =
          stamps(entry).min(Comparator.comparingLong(CellTimes::writeTime)).orElseThrow();
      writer.insert(row, Objects.requireNonNullElse(groups.remove(oldest), Map.of()), oldest);
    }
    groups.forEach((stamp, values) -> writer.update(row, values, stamp));
    multiCell.forEach(
        (column, field) ->
            writer.apply(row, CollectionChanges.additions(column, typeOf(column), field)));
    return true;
  }

  /**
   * Makes up for what timestamps alone do not settle after a {@link #copy}: deletions by
   * conditional writes, rows that are only a key, and the order of plain lists. Newer cells are
   * left to their writers, so a row that keeps changing does not keep this busy.
   *
   * @return false if the row did not come to rest
   */
  public boolean settle(ColumnGroup group, List<ByteBuffer> sourceKey) {
    for (int pass = 0; pass <= GUESSED_AGES.size() + 1; pass++) {
      long guess = guess(pass); // Before the reads, so that it is older than any write they miss.
      Optional<StoredRow> stored = tables.readTarget(group, sourceKey);
      Optional<StoredRow> old = group.read(sourceKey);
      boolean again = false;
      if (stored.isPresent() && old.isEmpty() && !group.isStatic()) {
        long time = stamps(stored.get()).mapToLong(CellTimes::writeTime).max().orElse(guess);
        tables.writerOf(group).delete(stored.get(), time);
        again = true;
      } else if (stored.isPresent() && !stored.get().fields().isEmpty()) {
        Map<CqlIdentifier, StoredValue> wanted = old.map(StoredRow::fields).orElse(Map.of());
        again = removeSurplus(group, wanted, stored.get());
        again |= mendLists(group, wanted, stored.get());
      } else if (old.isPresent() && old.get().fields().isEmpty()) {
        again = keepBareRow(group, old.get(), stored, guess);
      }
      if (!again) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the stored row was missing or had another expiry. */
  private boolean keepBareRow(
      ColumnGroup group, StoredRow old, Optional<StoredRow> stored, long writeTime) {
    long expiry = group.expiryOf(old).find();
    if (stored.isPresent()
        && CellTimes.isClose(expiry, tables.targetOf(group).expiryOf(stored.get()).find())) {
      return false;
    }
    StoredRow row = tables.emptyTargetRow(old);
    tables.writerOf(group).insert(row, Map.of(), new CellTimes(writeTime, expiry));
    return true;
  }

  /** Writes each plain list that differs again, and returns whether there was one. */
  public boolean mendLists(
      ColumnGroup group, Map<CqlIdentifier, StoredValue> wanted, StoredRow stored) {
    boolean mended = false;
    for (CqlIdentifier column : tables.targetOf(group).columns()) {
      StoredValue old = wanted.get(column);
      StoredValue present = stored.fields().get(column);
      if (CollectionChanges.isList(typeOf(column)) && present != null && !present.sameValue(old)) {
        List<CollectionChanges.PartChange> changes =
            new ArrayList<>(List.of(CollectionChanges.clearList(column, present)));
        if (old != null) {
          changes.addAll(CollectionChanges.additions(column, typeOf(column), old));
        }
        tables.writerOf(group).apply(stored, changes);
        mended = true;
      }
    }
    return mended;
  }

  /** Returns whether the row may have gone with its cells, although the old one is still there. */
  private boolean removeSurplus(
      ColumnGroup group, Map<CqlIdentifier, StoredValue> wanted, StoredRow stored) {
    List<CollectionChanges.PartChange> removals = new ArrayList<>();
    for (CqlIdentifier column : tables.targetOf(group).columns()) {
      StoredValue present = stored.fields().get(column);
      if (present != null
          && !CollectionChanges.isList(typeOf(column))
          && tables.source.schema.columns().containsKey(column)) {
        removals.addAll(
            CollectionChanges.removals(column, typeOf(column), wanted.get(column), present));
      }
    }
    if (!removals.isEmpty()) {
      tables.writerOf(group).apply(stored, removals);
    }
    return !removals.isEmpty() && wanted.isEmpty();
  }

  private DataType typeOf(CqlIdentifier column) {
    return tables.target.schema.typeOf(column);
  }

  private long guess(int pass) {
    int age = GUESSED_AGES.get(Math.min(Math.max(pass - 1, 0), GUESSED_AGES.size() - 1));
    return pass == 0 ? 0 : TimeUnit.MILLISECONDS.toMicros(tables.queries.nowMillis() - age);
  }

  private static Stream<CellTimes> stamps(StoredRow entry) {
    return entry.fields().values().stream().flatMap(field -> field.stamps().stream());
  }

  /** An encrypted collection is one cell, which cannot expire in parts. */
  private static CellTimes oneStamp(CqlIdentifier name, StoredValue field) {
    if (field.stamps().stream().map(CellTimes::expiry).distinct().count() > 1) {
      throw new BlindsumException(
          "the parts of "
              + CqlNames.cql(name)
              + " expire at different times, but encrypted they are one cell. Write the value whole");
    }
    return field.newest();
  }
}
