package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ProtectedColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** The old table of a migration and the stored one, group by group. Thread-safe. */
public final class TablePair {
  final RowQueries queries;
  public final CellTable source;
  public final CellTable target;
  public final List<ColumnGroup> sourceGroups;
  public final List<ColumnGroup> targetGroups;
  private final BiPredicate<CqlIdentifier, ByteBuffer> isStrayCell;
  private final List<TimestampedWriter> writers = new ArrayList<>();

  /**
   * Sends nothing yet.
   *
   * @param isStrayCell tells a cell in a column that the policy has plain in the old table
   */
  public TablePair(
      RowQueries queries,
      CellTable source,
      CellTable target,
      BiPredicate<CqlIdentifier, ByteBuffer> isStrayCell,
      boolean live) {
    Set<CqlIdentifier> columns = source.schema.columns().keySet();
    this.source = source;
    this.target = target;
    this.queries = queries;
    this.isStrayCell = isStrayCell;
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
    ProtectedColumn column = source.encrypted.get(name);
    if (column == null && isStrayCell.test(name, stored)) {
      throw new BlindsumException(
          CqlNames.cql(name)
              + " holds a cell, but the policy has it plain in the old table. Add the column to `migrate-from`");
    } else if (column != null && column.policy().equality()) {
      // A copy mends a column with cells of several kinds. None is less bound than an equality
      // cell.
      return source.open(column.asStored(stored, source.schema), stored, sourceKey);
    }
    return source.open(name, stored, sourceKey);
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
