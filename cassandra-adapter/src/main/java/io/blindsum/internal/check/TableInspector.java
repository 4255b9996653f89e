package io.blindsum.internal.check;

import static java.util.stream.Collectors.toMap;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryExecutionException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ColumnListCheck;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Mismatch;
import io.blindsum.internal.plan.MismatchAdvice;
import io.blindsum.internal.plan.RecordCheck;
import io.blindsum.internal.plan.Schema;
import io.blindsum.policy.Policy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at tables as one client does, through a backend. Thread-safe. */
public final class TableInspector {
  private static final Logger LOG = LoggerFactory.getLogger(TableInspector.class);

  final Backend backend;
  final Policy policy;
  final CellEngine engine;
  private final ColumnCiphers ciphers;

  public TableInspector(Backend backend, Policy policy, CellEngine engine) {
    this.backend = backend;
    this.policy = policy;
    this.engine = engine;
    this.ciphers = new ColumnCiphers(engine, false);
  }

  /** The policy, with the schema as the driver knows it now. */
  public Catalog catalog() {
    return new Catalog(policy, backend.schema());
  }

  /**
   * The mismatches that a sample shows, or none where the table cannot be sampled. A table with a
   * record is not held up by replicas that are down or slow.
   *
   * @throws DriverException if a table with no record could not be read this time
   */
  public List<Mismatch> sampleForStatements(ExpectedTable table) {
    try {
      return sampleIfPossible(table, LOG::warn)
          .map(SampleCheck.Findings::mismatches)
          .orElse(List.of());
    } catch (DriverException e) {
      if (table.record().isEmpty()) {
        throw e;
      }
      LOG.warn("Only the record of {} is checked, as its cells were not read", table.name(), e);
      return List.of();
    }
  }

  /** Empty for a role that may not read, and for a table that the server will not scan. */
  Optional<SampleCheck.Findings> sampleIfPossible(ExpectedTable table, Consumer<String> skipped) {
    try {
      return Optional.of(atQuorumIfPossible(level -> sample(table, level)));
    } catch (UnauthorizedException | ReadFailureException e) {
      skipped.accept("The cells of " + table.name() + " are not checked: " + e.getMessage());
      return Optional.empty();
    }
  }

  SampleCheck.Findings sample(ExpectedTable table, ConsistencyLevel consistency, long mostRows) {
    Schema.Table schema = table.schema();
    // A column of the key has equality, and each of its cells is sampled once.
    Map<CqlIdentifier, List<CqlIdentifier>> keys =
        table.encrypted().keySet().stream()
            .filter(name -> !schema.primaryKey().contains(name))
            .collect(toMap(name -> name, schema::keyOf));
    CellSample sample =
        CellSample.read(backend, table.name(), table.sampledColumns(), keys, consistency, mostRows);
    return new SampleCheck(table, sample, ciphers, catalog()).run();
  }

  private SampleCheck.Findings sample(ExpectedTable table, ConsistencyLevel consistency) {
    SampleCheck.Findings first = sample(table, consistency, CellSample.USUAL_ROWS);
    return !first.mismatches().isEmpty() && first.sample().hasLoneValue()
        ? sample(table, consistency, CellSample.SECOND_OPINION_ROWS)
        : first;
  }

  private static <T> T atQuorumIfPossible(Function<ConsistencyLevel, T> read) {
    try {
      return read.apply(ConsistencyLevel.QUORUM);
    } catch (AllNodesFailedException | QueryExecutionException noQuorum) {
      return read.apply(ConsistencyLevel.ONE);
    }
  }

  /**
   * For each of these columns, the ids of the keyrings whose cells a sample finds in it. The empty
   * id stands for values that are no cells.
   */
  public Map<CqlIdentifier, Set<String>> keyringsIn(
      QualifiedName table, List<CqlIdentifier> columns) {
    CellSample sample =
        atQuorumIfPossible(
            level -> CellSample.read(backend, table, columns, level, CellSample.USUAL_ROWS));
    return columns.stream().collect(toMap(column -> column, sample::keyringsIn));
  }

  /** A mismatch for each column of a protected table's key that has a mask. It asks the server. */
  public List<Mismatch> maskedKeys(ExpectedTable table) {
    if (table.encrypted().isEmpty()) {
      return List.of();
    }
    return backend.maskedColumns(table.name()).stream()
        .filter(table.schema().primaryKey()::contains)
        .map(
            column ->
                table.hasBoundCells()
                    ? new Mismatch(
                        MismatchAdvice.maskedKey(table.applicationName().toString(), column))
                    : new Mismatch(
                        table.label(column)
                            + ": filters, aggregates and jobs over the whole table tell rows apart by their key, which a mask would hide or replace. Drop the mask",
                        null,
                        true))
        .toList();
  }

  /**
   * Checks a table as a session would before it wrote these columns.
   *
   * @throws BlindsumException with the first mismatch
   */
  public void requireAgreement(ExpectedTable table, Predicate<CqlIdentifier> written) {
    requireNone(RecordCheck.mismatches(table, engine.keyring().id()), written);
    requireNone(ColumnListCheck.mismatches(table), written);
    RecordCheck.requireNotRetired(table, written, engine.keyring());
    requireNone(maskedKeys(table), written);
    requireNone(sampleForStatements(table), written);
  }

  /**
   * Checks a table that the policy calls plain, for a writer that opens no keyring. Cells are known
   * by the policy's {@code keyring-id}.
   *
   * @throws BlindsumException with the first mismatch
   */
  public static void requirePlain(
      Backend backend, Policy policy, QualifiedName name, Predicate<CqlIdentifier> written) {
    ExpectedTable table = new Catalog(policy, backend.schema()).expected(name).orElseThrow();
    String keyringId = policy.keyringId().orElse("");
    requireNone(RecordCheck.mismatches(table, keyringId), written);
    requireNone(ColumnListCheck.mismatches(table), written);
    List<CqlIdentifier> blobs = table.sampledColumns().stream().filter(written).toList();
    try {
      CellSample sample =
          CellSample.read(backend, name, blobs, ConsistencyLevel.ONE, CellSample.USUAL_ROWS);
      requireNone(SampleCheck.clearColumns(table, sample, keyringId), written);
    } catch (UnauthorizedException | ReadFailureException e) {
      LOG.warn("The cells of {} are not checked: {}", name, e.getMessage());
    }
  }

  private static void requireNone(List<Mismatch> mismatches, Predicate<CqlIdentifier> used) {
    Optional<String> reason = Mismatch.firstThatStops(mismatches, used);
    if (reason.isPresent()) {
      throw new BlindsumException(reason.get());
    }
  }
}
