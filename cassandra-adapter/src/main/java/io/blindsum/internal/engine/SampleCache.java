package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.ExpectedTable;
import io.blindsum.internal.plan.Mismatch;
import io.blindsum.internal.plan.SessionState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a session's samples of its tables have shown. Thread-safe. */
final class SampleCache implements SessionState {

  /** A table that is made anew, or gets another blob column, needs another sample. */
  record Subject(QualifiedName name, @Nullable UUID id, Set<CqlIdentifier> columns) {
    static Subject of(ExpectedTable table) {
      return new Subject(table.name(), table.schema().id(), Set.copyOf(table.sampledColumns()));
    }
  }

  private record Outcome(Subject subject, List<Mismatch> mismatches) {}

  private final TableInspector inspector;
  private final CellEngine engine;
  private final EngineExecutor executor;
  private final Map<QualifiedName, Outcome> outcomes = new ConcurrentHashMap<>();
  private final Map<Subject, CompletableFuture<?>> running = new HashMap<>();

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
        .filter(outcome -> outcome.subject().equals(Subject.of(table)))
        .map(Outcome::mismatches);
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
    return running.computeIfAbsent(
        Subject.of(table),
        subject ->
            executor.runBlocking(
                () ->
                    outcomes.put(
                        table.name(), new Outcome(subject, inspector.sampleForStatements(table)))));
  }
}
