package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.plan.ProtectedColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The old table of a migration and the stored one, group by group. Thread-safe. */
public final class TablePair {
  final RowQueries queries;
  public final CellTable source;
  public final CellTable target;
  public final List<ColumnGroup> sourceGroups;
  public final List<ColumnGroup> targetGroups;
  private final Predicate<ByteBuffer> looksLikeCell;
  private final List<TimestampedWriter> writers = new ArrayList<>();

  public TablePair(
      RowQueries queries,
      CellTable source,
      CellTable target,
      Predicate<ByteBuffer> looksLikeCell,
      boolean live) {
    Set<CqlIdentifier> columns = source.schema.columns().keySet();
    this.source = source;
    this.target = target;
    this.queries = queries;
    this.looksLikeCell = looksLikeCell;
    this.sourceGroups = ColumnGroup.withRows(queries, source, columns);
    this.targetGroups = ColumnGroup.withRows(queries, target, columns);
    targetGroups.forEach(group -> writers.add(new TimestampedWriter(group, live)));
  }

  public ColumnGroup sourceOf(ColumnGroup group) {
    return sourceGroups.get(group.isStatic() ? 1 : 0);
  }

  public ColumnGroup targetOf(ColumnGroup group) {
    return targetGroups.get(group.isStatic() ? 1 : 0);
  }

  TimestampedWriter writerOf(ColumnGroup group) {
    return writers.get(group.isStatic() ? 1 : 0);
  }

  public Optional<StoredRow> readTarget(ColumnGroup group, List<ByteBuffer> sourceKey) {
    return targetOf(group).read(target.keyFrom(source, sourceKey));
  }

  /** The key of an old row in the stored table. */
  StoredRow emptyTargetRow(StoredRow old) {
    return new StoredRow(target.keyFrom(source, old.key()), Map.of(), old.readAt());
  }

  /** The application's value for what the old table holds outside its key. */
  public ByteBuffer sourceValue(CqlIdentifier name, ByteBuffer stored, List<ByteBuffer> sourceKey) {
    // The schema cannot say whether an application's blob is encrypted already, so each value does.
    ProtectedColumn column = target.encrypted.get(name);
    boolean isCell =
        column != null && column.type().equals(DataTypes.BLOB) && looksLikeCell.test(stored);
    if (column == null || !(isCell || source.encrypted.containsKey(name))) {
      return stored;
    }
    // A migration may switch equality on or off. Only the old table's record says what it had.
    ProtectedColumn asStored = column.asStored(stored, source.schema);
    if (asStored.spec().isEquality()
        && source
            .schema
            .comment()
            .record()
            .map(record -> record.columns().get(name))
            .filter(recorded -> recorded.equalityVersion() == 0)
            .isPresent()) {
      throw new BlindsumException(
          column.label() + ": the cell is an equality cell, but the column has no equality");
    }
    return source.open(asStored, stored, sourceKey);
  }

  /** Names a row of the old table by its key in the stored one, which hides what must be hidden. */
  public String describe(List<ByteBuffer> sourceKey) {
    try {
      return target.describe(target.keyFrom(source, sourceKey));
    } catch (BlindsumException e) {
      return "a row whose key cannot be encrypted";
    }
  }
}
