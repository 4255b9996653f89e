package io.blindsum.internal.maintenance;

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

/** The old table of a migration and the stored one, section by section. Thread-safe. */
final class TablePair {
  final RowQueries server;
  final CellTable source;
  final CellTable target;
  final List<ColumnGroup> sourceSections;
  final List<ColumnGroup> targetSections;
  private final Predicate<ByteBuffer> looksLikeCell;
  private final List<TimestampedWriter> writers = new ArrayList<>();

  TablePair(
      RowQueries server,
      CellTable source,
      CellTable target,
      Predicate<ByteBuffer> looksLikeCell,
      boolean live) {
    Set<CqlIdentifier> columns = source.metadata().getColumns().keySet();
    this.source = source;
    this.target = target;
    this.server = server;
    this.looksLikeCell = looksLikeCell;
    this.sourceSections = ColumnGroup.withRows(server, source.metadata(), columns);
    this.targetSections = ColumnGroup.withRows(server, target.metadata(), columns);
    targetSections.forEach(section -> writers.add(new TimestampedWriter(server, section, live)));
  }

  ColumnGroup sourceOf(ColumnGroup section) {
    return sourceSections.get(section.isStatic() ? 1 : 0);
  }

  ColumnGroup targetOf(ColumnGroup section) {
    return targetSections.get(section.isStatic() ? 1 : 0);
  }

  TimestampedWriter writerOf(ColumnGroup section) {
    return writers.get(section.isStatic() ? 1 : 0);
  }

  Optional<StoredRow> readTarget(ColumnGroup section, List<ByteBuffer> sourceKey) {
    return targetOf(section).read(target.keyFrom(source, sourceKey));
  }

  /** The key of an old row in the stored table. */
  StoredRow emptyTargetRow(StoredRow old) {
    return new StoredRow(target.keyFrom(source, old.key()), Map.of(), old.readAt());
  }

  /** The application's value for what the old table holds outside its key. */
  ByteBuffer sourceValue(CqlIdentifier name, ByteBuffer stored) {
    // The schema cannot say whether an application's blob is encrypted already, so each value does.
    ProtectedColumn column = target.encrypted().get(name);
    boolean isCell =
        column != null && column.type().equals(DataTypes.BLOB) && looksLikeCell.test(stored);
    return (isCell ? target : source).open(name, stored);
  }

  /** Names a row of the old table by its key in the stored one, which hides what must be hidden. */
  String describe(List<ByteBuffer> sourceKey) {
    try {
      return target.describe(target.keyFrom(source, sourceKey));
    } catch (BlindsumException e) {
      return "a row whose key cannot be encrypted";
    }
  }
}
