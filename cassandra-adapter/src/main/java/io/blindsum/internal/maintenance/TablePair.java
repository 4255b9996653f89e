package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.plan.ProtectedColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The old table of a migration and the stored one, section by section. Thread-safe. */
final class TablePair {
  final CellTable source;
  final CellTable target;
  final List<Section> sourceSections;
  final List<Section> targetSections;
  private final Keyring keyring;
  private final List<StampedWriter> writers = new ArrayList<>();

  TablePair(Maintenance job, CellTable source, CellTable target, boolean live) {
    Set<CqlIdentifier> columns = source.metadata().getColumns().keySet();
    this.source = source;
    this.target = target;
    this.keyring = job.keyring;
    this.sourceSections = Section.withRows(job.server, source.metadata(), columns);
    this.targetSections = Section.withRows(job.server, target.metadata(), columns);
    targetSections.forEach(section -> writers.add(new StampedWriter(job.server, section, live)));
  }

  Section sourceOf(Section section) {
    return sourceSections.get(section.isStatic() ? 1 : 0);
  }

  Section targetOf(Section section) {
    return targetSections.get(section.isStatic() ? 1 : 0);
  }

  StampedWriter writerOf(Section section) {
    return writers.get(section.isStatic() ? 1 : 0);
  }

  /** The application's value for what the old table holds outside its key. */
  ByteBuffer sourceValue(CqlIdentifier name, ByteBuffer stored) {
    // The schema cannot say whether an application's blob is encrypted already, so each value does.
    ProtectedColumn column = target.encrypted().get(name);
    boolean isCell =
        column != null
            && column.type().equals(DataTypes.BLOB)
            && CellTable.headerOf(stored, keyring).isPresent();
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
