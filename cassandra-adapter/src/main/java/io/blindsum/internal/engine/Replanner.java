package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.DriverException;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.StepFuture;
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
record Replanner(Backend backend, CellEngine engine, SampleCache samples, EngineExecutor executor) {
  private static final String SCHEMA = "schema";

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

  private void retry(
      RuntimeException error, StepFuture<?> result, Runnable step, Set<Object> fetched) {
    CompletableFuture<?> fetch = fetchFor(error, fetched);
    if (fetch == null) {
      result.completeExceptionally(error);
      return;
    }
    executor.track(result);
    // The copies keep one call from cancelling or changing what others share.
    result.after(
        fetch.copy(),
        done -> executor.run(result, () -> attempt(result, step, fetched)),
        failure ->
            result.completeExceptionally(
                failure instanceof DriverException shared ? shared.copy() : failure));
  }

  private @Nullable CompletableFuture<?> fetchFor(RuntimeException error, Set<Object> fetched) {
    if (error instanceof SampleNeeded sample && fetched.add(samples.occasion(sample.table()))) {
      return samples.take(sample.table());
    } else if (error instanceof RetiredVersion retired && fetched.add(retired.version())) {
      return executor.runBlocking(() -> reloadKeyring(retired));
    } else if (error instanceof PlainTableMismatch plain
        && backend.hides(plain.table().keyspace())
        && fetched.add(plain.table())) {
      return executor.runBlocking(() -> backend.readIfHidden(plain.table()));
    } else if (error instanceof SchemaMismatch && fetched.add(SCHEMA)) {
      return backend.refreshSchemaAsync();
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
