package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellEngine;
import io.blindsum.internal.driver.HiddenTables;
import io.blindsum.internal.plan.PlainTableMismatch;
import io.blindsum.internal.plan.RetiredVersion;
import io.blindsum.internal.plan.SampleNeeded;
import io.blindsum.internal.plan.SchemaMismatch;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step that plans, and runs it again after fetching whatever its refusal rested on: the
 * schema, a sample of a table's cells or the keyring. Each is fetched at most once for a call.
 * Thread-safe.
 */
final class Replanner {
  private static final String SCHEMA = "schema";

  private final CqlSession session;
  private final CellEngine engine;
  private final HiddenTables hidden;
  private final SampleCache samples;
  private final EngineExecutor workers;

  Replanner(
      CqlSession session,
      CellEngine engine,
      HiddenTables hidden,
      SampleCache samples,
      EngineExecutor workers) {
    this.session = session;
    this.engine = engine;
    this.hidden = hidden;
    this.samples = samples;
    this.workers = workers;
  }

  /** Runs a step, which must send nothing if it throws. */
  void run(StepFuture<?> result, Runnable step) {
    attempt(result, step, new HashSet<>());
  }

  /** Goes on from a first attempt that failed. */
  void retry(RuntimeException error, StepFuture<?> result, Runnable step) {
    retry(error, result, step, new HashSet<>());
  }

  private void attempt(StepFuture<?> result, Runnable step, Set<Object> fetched) {
    try {
      step.run();
    } catch (RuntimeException e) {
      retry(e, result, step, fetched);
    }
  }

  private void retry(RuntimeException error, StepFuture<?> result, Runnable step, Set<Object> fetched) {
    CompletableFuture<?> fetch = fetchFor(error, fetched);
    if (fetch == null) {
      result.completeExceptionally(Errors.translate(error));
      return;
    }
    workers.track(result);
    // The copy keeps a cancellation away from what other calls share.
    result.after(
        fetch.copy(),
        done -> workers.run(result, () -> attempt(result, step, fetched)),
        failure -> result.completeExceptionally(Errors.translate(failure)));
  }

  private @Nullable CompletableFuture<?> fetchFor(RuntimeException error, Set<Object> fetched) {
    if (error instanceof SampleNeeded sample && fetched.add(SampleCache.Subject.of(sample.table()))) {
      return samples.take(sample.table());
    } else if (error instanceof RetiredVersion retired && fetched.add(retired.version())) {
      return workers.runBlocking(() -> reloadKeyring(retired));
    } else if (error instanceof PlainTableMismatch plain
        && hidden.hides(plain.table().keyspace())
        && fetched.add(plain.table())) {
      return workers.runBlocking(() -> hidden.read(plain.table()));
    } else if (error instanceof SchemaMismatch && fetched.add(SCHEMA)) {
      return session.refreshSchemaAsync().toCompletableFuture();
    }
    return null;
  }

  private void reloadKeyring(RetiredVersion retired) {
    try {
      engine.moveOffVersion(retired.version());
    } catch (BlindsumException e) {
      throw new BlindsumException(retired.getMessage() + ". " + e.getMessage(), e);
    }
  }
}
