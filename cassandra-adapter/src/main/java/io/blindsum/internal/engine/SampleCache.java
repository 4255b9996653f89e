package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Mismatch;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.SessionState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a session's samples of its tables have shown. Thread-safe. */
final class SampleCache implements SessionState {

  /** A table that is made anew, or gets another blob column, needs another sample. */
  record Subject(QualifiedName name, @Nullable UUID id, Set<CqlIdentifier> columns) {
    static Subject of(ExpectedTable table) {
      return new Subject(table.name(), table.schema().id(), Set.copyOf(table.sampledColumns()));
    }
  }

  /** Any change of the schema may have put a mask on a key, so masks are read again after each. */
  record Occasion(Subject subject, @Nullable Schema schema) {}

  /** What an inspection showed. One that started later has the higher number. */
  private record Outcome(
      long number, Occasion occasion, List<Mismatch> ofCells, List<Mismatch> ofMasks) {}

  private final TableInspector inspector;
  private final CellEngine engine;
  private final EngineExecutor executor;
  private final Map<QualifiedName, Outcome> outcomes = new ConcurrentHashMap<>();
  private final Map<Occasion, CompletableFuture<?>> running = new HashMap<>();

  private long inspections;

  SampleCache(TableInspector inspector, CellEngine engine, EngineExecutor executor) {
    this.inspector = inspector;
    this.engine = engine;
    this.executor = executor;
  }

  @Override
  public Keyring keyring() {
    return engine.keyring();
  }

  @Override
  public Optional<List<Mismatch>> sampled(ExpectedTable table) {
    return Optional.ofNullable(outcomes.get(table.name()))
        .filter(outcome -> outcome.occasion().equals(occasion(table)))
        .map(
            outcome ->
                Stream.concat(outcome.ofMasks().stream(), outcome.ofCells().stream()).toList());
  }

  Occasion occasion(ExpectedTable table) {
    return new Occasion(
        Subject.of(table), table.encrypted().isEmpty() ? null : inspector.catalog().schema());
  }

  /**
   * Samples a table, unless it is known to agree. One that disagreed is sampled again, since its
   * rows may have been mended. All who ask meanwhile share one sample.
   */
  synchronized CompletableFuture<?> take(ExpectedTable table) {
    if (sampled(table).filter(List::isEmpty).isPresent()) {
      return CompletableFuture.completedFuture(null);
    }
    running.values().removeIf(CompletableFuture::isDone);
    long number = ++inspections;
    return running.computeIfAbsent(
        occasion(table), occasion -> executor.runBlocking(() -> inspect(number, table, occasion)));
  }

  private void inspect(long number, ExpectedTable table, Occasion occasion) {
    Outcome last = outcomes.get(table.name());
    boolean agreed =
        last != null
            && last.occasion().subject().equals(occasion.subject())
            && last.ofCells().isEmpty();
    List<Mismatch> masks = inspector.maskedKeys(table);
    outcomes.merge(
        table.name(),
        new Outcome(
            number, occasion, agreed ? List.of() : inspector.sampleForStatements(table), masks),
        (known, found) -> found.number() > known.number() ? found : known);
  }
}
