package io.blindsum.internal.check;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Mismatch;
import io.blindsum.internal.plan.MismatchAdvice;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares a table's sampled cells with what a client expects of them. */
record SampleCheck(ExpectedTable table, CellSample sample, ColumnCiphers ciphers, Catalog catalog) {

  /**
   * What a sample showed.
   *
   * @param confirmed the encrypted columns that have a cell which opens, or no cell at all
   */
  record Findings(List<Mismatch> mismatches, Set<CqlIdentifier> confirmed, CellSample sample) {}

  /** What one stored value says about its column. */
  private enum Verdict {
    /** It opens, and its kind is the policy's. */
    AGREES,
    /** Its header agrees, and this client has no key to open it. */
    SEEMS_TO_AGREE,
    /** It opens, so it is not damaged, but its kind is not the policy's. */
    DISAGREES,
    /** It is damaged, or was written in another way. */
    FAILS
  }

  Findings run() {
    List<Mismatch> mismatches = clearColumns(table, sample, ciphers.engine.keyring().id());
    Set<CqlIdentifier> confirmed = new HashSet<>();
    for (ProtectedColumn column : table.encrypted().values()) {
      Map<Verdict, CellSample.Sampled> examples = new EnumMap<>(Verdict.class);
      sample.of(column.name()).forEach(cell -> examples.putIfAbsent(judge(column, cell), cell));
      boolean onlyFailures = examples.keySet().equals(Set.of(Verdict.FAILS));
      CellSample.Sampled witness = examples.get(onlyFailures ? Verdict.FAILS : Verdict.DISAGREES);
      if (witness != null) {
        mismatches.add(new Mismatch(table.label(column.name()) + ": " + explain(column, witness)));
      } else if (examples.isEmpty() ? sample.wholeTable() : examples.containsKey(Verdict.AGREES)) {
        confirmed.add(column.name());
      }
    }
    return new Findings(mismatches, confirmed, sample);
  }

  /** The blob columns that the policy leaves plain, but that hold cells. It takes no key. */
  static List<Mismatch> clearColumns(ExpectedTable table, CellSample sample, String keyringId) {
    // Cells of the record's keyring count too, so that no other client can take the record away.
    String recorded = table.record().map(TableRecord::keyringId).orElse(keyringId);
    List<Mismatch> found = new ArrayList<>();
    for (CqlIdentifier column : sample.values().keySet()) {
      if (!table.isClearBlob(column)
          || (sample.headers(column, keyringId).isEmpty()
              && sample.headers(column, recorded).isEmpty())) {
        continue;
      }
      found.add(
          table.isOldTable()
              ? MismatchAdvice.oldTableIsEncrypted(table, column)
              : new Mismatch(
                  "%s: the table holds encrypted cells in it, but this client's policy has it plain. %s. To handle the cells as bytes instead, list the table's plain columns, and this one, in `plain-columns`"
                      .formatted(
                          table.label(column), MismatchAdvice.addColumn(table, column, null)),
                  column));
    }
    return found;
  }

  private Verdict judge(ProtectedColumn column, CellSample.Sampled cell) {
    CellHeader header = CellHeaders.of(cell.value(), ciphers.engine.keyring().id()).orElse(null);
    if (header == null) {
      return Verdict.FAILS;
    }
    boolean agrees = equalityVersion(header) == column.spec().equalityVersion();
    if (failureToOpen(column, cell).isEmpty()) {
      return agrees ? Verdict.AGREES : Verdict.DISAGREES;
    }
    return agrees && !ciphers.of(column).hasKeys(header) ? Verdict.SEEMS_TO_AGREE : Verdict.FAILS;
  }

  /** Trying also makes the engine reload its keyring, if the cell's version is a newer one. */
  private Optional<String> failureToOpen(ProtectedColumn column, CellSample.Sampled cell) {
    try {
      ProtectedColumn stored = column.asStored(cell.value(), table.schema());
      ByteBuffer value =
          requireNonNull(
              ciphers.cellCodec().open(stored, cell.value(), RowCodec.StoredKey.of(cell.key())));
      if (!CqlTypes.userTypes(column.type()).isEmpty()) {
        Values.canonical(column.type(), value); // A cell is bound to a user type's name alone.
      }
      return Optional.empty();
    } catch (BlindsumException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static int equalityVersion(CellHeader header) {
    return header.kind() == CellHeader.EQUALITY ? header.keyVersion() : 0;
  }

  private String explain(ProtectedColumn column, CellSample.Sampled cell) {
    String verify = "`blindsum verify --table " + table.applicationName() + "`";
    CellHeader header = CellHeaders.of(cell.value()).orElse(null);
    if (header == null) {
      return "the table's values are no cells, but this client's policy encrypts the column. Encrypt"
          + " plain values with `blindsum migrate`, or list damaged rows with "
          + verify;
    } else if (!CellHeaders.keyringOf(header).equals(ciphers.engine.keyring().id())) {
      return "the table's cells have "
          + MismatchAdvice.keyring(CellHeaders.keyringOf(header), ciphers.engine.keyring().id());
    } else if (equalityVersion(header) != column.spec().equalityVersion()) {
      return "the table has cells with "
          + MismatchAdvice.equality(equalityVersion(header), column.spec().equalityVersion());
    }
    return new BindingSearch(table, column, catalog, ciphers.engine.keyring())
        .explain(cell)
        .orElseGet(
            () ->
                "the table's cells do not open with this client's type %s and context %s (%s). If the table was restored or copied, add `context-table = \"KEYSPACE.TABLE\"` with its former name to its policy. Otherwise correct the `type`, or list damaged rows with %s"
                    .formatted(
                        column.spec().cqlType(),
                        column.spec().context(),
                        failureToOpen(column, cell).orElse(""),
                        verify));
  }
}
