package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.DriverException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.plan.PlainTableMismatch;
import io.blindsum.internal.plan.RetiredVersion;
import io.blindsum.internal.plan.SampleNeeded;
import io.blindsum.internal.plan.SchemaMismatch;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Runs one job's steps that plan, and runs a step again after fetching whatever its refusal rested
 * on: the schema, a sample of a table's cells or the keyring. Each is fetched at most once. One
 * thread uses it at a time.
 */
final class Replanner {
  private static final String SCHEMA = "schema";

  private final Engine engine;
  private final StepFuture<?> job;
  private final Consumer<CompletableFuture<?>> beforeWait;
  private final Set<Object> fetched = new HashSet<>();

  /** {@code beforeWait} is given each fetch. If it throws, the job fails. */
  Replanner(Engine engine, StepFuture<?> job, Consumer<CompletableFuture<?>> beforeWait) {
    this.engine = engine;
    this.job = job;
    this.beforeWait = beforeWait;
  }

  Replanner(Engine engine, StepFuture<?> job) {
    this(engine, job, fetch -> engine.executor.track(job));
  }

  /** Runs a step, which must send nothing if it throws. */
  void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      retry(e, step);
    }
  }

  /** Goes on from an attempt that failed. */
  void retry(RuntimeException error, Runnable step) {
    try {
      // The copies keep one call from cancelling or changing what others share.
      CompletableFuture<?> fetch = fetchFor(error).copy();
      beforeWait.accept(fetch);
      job.after(
          fetch,
          done -> engine.executor.run(job, () -> run(step)),
          failure ->
              job.completeExceptionally(
                  failure instanceof DriverException shared ? shared.copy() : failure));
    } catch (RuntimeException e) {
      job.completeExceptionally(e);
    }
  }

  /** Throws the error itself if nothing that can still be fetched would mend it. */
  private CompletableFuture<?> fetchFor(RuntimeException error) {
    Backend backend = engine.backend;
    if (error instanceof SampleNeeded sample
        && fetched.add(engine.samples.occasion(sample.table()))) {
      return engine.samples.take(sample.table());
    } else if (error instanceof RetiredVersion retired && fetched.add(retired.version())) {
      return engine.executor.runBlocking(() -> reloadKeyring(retired));
    } else if (error instanceof PlainTableMismatch plain
        && backend.hides(plain.table().keyspace())
        && fetched.add(plain.table())) {
      return engine.executor.runBlocking(() -> backend.readIfHidden(plain.table()));
    } else if (error instanceof SchemaMismatch && fetched.add(SCHEMA)) {
      return backend.refreshSchemaAsync();
    }
    throw error;
  }

  private void reloadKeyring(RetiredVersion retired) {
    try {
      engine.ciphers.engine.refresh();
    } catch (BlindsumException e) {
      throw new BlindsumException(retired.getMessage() + ". " + e.getMessage(), e);
    }
  }
}
