package io.blindsum.internal.check;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.plan.ColumnRecord;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.MismatchAdvice;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.RecordCheck;
import io.blindsum.internal.plan.RetiredVersion;
import io.blindsum.internal.plan.TableRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks one table's record and cells, and can make the record follow the cells. */
record TableAudit(
    TableInspector inspector,
    ExpectedTable table,
    Consumer<String> mismatches,
    Consumer<String> notes) {

  /** Reports every mismatch, and changes nothing. */
  void report() {
    reportRecord(table);
    inspector.sampleIfPossible(table, notes).ifPresent(this::reportCells);
    Set<CqlIdentifier> recorded =
        table.record().map(record -> record.columns().keySet()).orElse(Set.of());
    if (!recorded.containsAll(table.encrypted().keySet())) {
      notes.accept(
          "%s has no record%s. %s writes it."
              .formatted(
                  table.name(),
                  table.record().isEmpty() ? "" : " of some columns",
                  MismatchAdvice.recordCommand(table)));
    }
  }

  /** Writes the record that the policy implies if the cells agree with it, and else reports. */
  void record() {
    TableRecord old = table.record().orElse(null);
    TableRecord wanted = wanted(old, Set.of());
    if (Objects.equals(wanted, old)
        && table.schema().comment().fault().isEmpty()
        && retiredVersionsInUse(table).isEmpty()) {
      report();
      return;
    }
    // A column whose first rows are null must not get a record that its later rows contradict.
    SampleCheck.Findings findings =
        inspector.sample(table, ConsistencyLevel.QUORUM, Long.MAX_VALUE);
    if (reportCells(findings) || reportMovedFields(findings.sample())) {
      reportRecord(table);
      return;
    }
    Set<Integer> disproved = disprovedMarks(findings.sample());
    new RecordWriter(inspector).replace(table.name(), current -> wanted(current, disproved));
    ExpectedTable recorded = inspector.catalog().expected(table.name()).orElse(table);
    if (!recorded.schema().comment().equals(table.schema().comment())) {
      String verb = wanted == null ? "Removed" : old == null ? "Wrote" : "Replaced";
      notes.accept(verb + " the record of " + table.name() + ".");
    }
    reportRecord(recorded);
  }

  /** Marks of retirement stay, since this client's keyring may be older than they are. */
  private @Nullable TableRecord wanted(@Nullable TableRecord old, Set<Integer> disproved) {
    if (table.encrypted().isEmpty()) {
      return null;
    }
    Map<CqlIdentifier, ColumnRecord> columns = ProtectedColumn.records(table.encrypted().values());
    TableRecord record = TableRecord.of(inspector.engine.keyring()).withColumns(columns);
    TableRecord marked =
        old != null && old.keyringId().equals(record.keyringId())
            ? old
            : inspector.catalog().inheritRetired(record);
    return record.withMarksOf(marked.withoutMarks(disproved));
  }

  /** A version was not retired if it is the newest that a column's cells have. */
  private Set<Integer> disprovedMarks(CellSample sample) {
    Set<Integer> disproved = new HashSet<>();
    for (ProtectedColumn column : table.encrypted().values()) {
      Optional<Integer> newest =
          sample.headers(column.name(), inspector.engine.keyring().id()).stream()
              .map(CellHeader::keyVersion)
              .max(Comparator.naturalOrder());
      RecordCheck.retired(table, column, inspector.engine.keyring())
          .map(RetiredVersion::version)
          .filter(version -> newest.equals(Optional.of(version)))
          .ifPresent(disproved::add);
    }
    return disproved;
  }

  private List<RetiredVersion> retiredVersionsInUse(ExpectedTable subject) {
    return RecordCheck.retiredVersions(subject, column -> true, inspector.engine.keyring());
  }

  private void reportRecord(ExpectedTable subject) {
    RecordCheck.mismatches(subject, inspector.engine.keyring().id())
        .forEach(mismatch -> mismatches.accept(mismatch.message()));
    retiredVersionsInUse(subject)
        .forEach(retired -> mismatches.accept(String.valueOf(retired.getMessage())));
  }

  /** Returns whether there was a mismatch. */
  private boolean reportCells(SampleCheck.Findings findings) {
    List<String> found = new ArrayList<>();
    findings.mismatches().forEach(mismatch -> found.add(mismatch.message()));
    Keyring keyring = inspector.engine.keyring();
    for (CqlIdentifier column : table.encrypted().keySet()) {
      findings.sample().headers(column, keyring.id()).stream()
          .map(CellHeader::keyVersion)
          .filter(version -> !keyring.isWriter() && keyring.version(version).isEmpty())
          .findFirst()
          .ifPresent(
              version ->
                  found.add(
                      "%s: the table has cells of key version %d, but %s has only %s. %s"
                          .formatted(
                              table.label(column),
                              version,
                              keyring,
                              KeyringCheck.versions(keyring),
                              version > keyring.newestVersion()
                                  ? keyring.isReader()
                                      ? "Export it anew"
                                      : "Fetch the current keyring file"
                                  : "Run `blindsum reencrypt` with that version's archive")));
    }
    found.forEach(mismatches);
    return !found.isEmpty();
  }

  /** Cells cannot say in which order their fields are, so here the record outranks them. */
  private boolean reportMovedFields(CellSample sample) {
    boolean moved = false;
    for (ProtectedColumn column : table.encrypted().values()) {
      if (!sample.of(column.name()).isEmpty()
          && table
              .record()
              .map(record -> record.columns().get(column.name()))
              .flatMap(stored -> RecordCheck.movedFields(column, stored))
              .isPresent()) {
        mismatches.accept(
            table.label(column.name())
                + ": the cells cannot show the order of a user type's fields, so the record stays."
                + " If they do have the new order, first remove the last line of the table's"
                + " comment with a plain session");
        moved = true;
      }
    }
    return moved;
  }
}
