package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.SystemKeyspaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Refuses the reads and writes of one statement if the client disagrees with their tables. Not
 * thread-safe.
 */
final class AgreementPlanner {
  private record Use(ExpectedTable table, Predicate<CqlIdentifier> columns) {}

  private final Catalog catalog;
  private final SessionState session;
  private final Rewriter rewriter;
  private final List<Use> uses = new ArrayList<>();

  AgreementPlanner(Catalog catalog, SessionState session, Rewriter rewriter) {
    this.catalog = catalog;
    this.session = session;
    this.rewriter = rewriter;
  }

  /**
   * Checks a statement against a table's columns and record.
   *
   * @param stored the table or view that the server will run it on
   * @param written the columns that may get new cells
   */
  void require(Command.OnTable statement, QualifiedName stored, Predicate<CqlIdentifier> written) {
    if (!SystemKeyspaces.contains(stored.keyspace())) {
      new BlobPlanner(rewriter, require(stored, UsedColumns.of(statement), written))
          .plan(statement);
    }
  }

  /** Checks a use of some columns against a table's record, and returns the table. */
  ExpectedTable require(
      QualifiedName stored, Predicate<CqlIdentifier> used, Predicate<CqlIdentifier> written) {
    ExpectedTable table =
        catalog
            .expected(stored)
            .orElseThrow(
                () -> new PlainTableMismatch(stored, "table " + stored + " does not exist"));
    Use use = new Use(table, used);
    Keyring keyring = session.keyring();
    List<Mismatch> mismatches = new ArrayList<>(RecordCheck.mismatches(table, keyring.id()));
    mismatches.addAll(ColumnListCheck.mismatches(table));
    Optional<String> reason = Mismatch.firstThatStops(mismatches, use.columns());
    if (reason.isPresent()) {
      throw refusal(table, reason.get());
    }
    ReaderCheck.require(table, used, written, keyring);
    RecordCheck.requireNotRetired(table, written, keyring);
    uses.add(use);
    return table;
  }

  /**
   * Comes last, so that a statement which is refused on other grounds causes no sample.
   *
   * @param readsKeys whether the client tells the statement's rows apart by the keys that it reads
   */
  void requireSamples(boolean readsKeys) {
    for (Use use : uses) {
      ExpectedTable table = use.table();
      if (!table.sampledColumns().isEmpty()) {
        Optional<String> reason =
            session
                .sampled(table)
                .map(
                    mismatches ->
                        mismatches.stream()
                            .filter(
                                each ->
                                    each.stops(use.columns())
                                        || (readsKeys && each.onlyKeyReaders()))
                            .map(Mismatch::message)
                            .findFirst())
                .orElse(Optional.of(table.name() + " changed while it was checked. Try again"));
        if (reason.isPresent()) {
          throw new SampleNeeded(table, reason.get());
        }
      }
    }
  }

  /** A refusal that is worth one more try with a newer definition of this table. */
  static SchemaMismatch refusal(ExpectedTable table, String message) {
    return table.rules().isEmpty()
        ? new PlainTableMismatch(table.name(), message)
        : new SchemaMismatch(message);
  }
}
