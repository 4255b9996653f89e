package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import io.blindsum.CheckReport;
import io.blindsum.EncryptedSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.internal.check.PolicyAudit;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.driver.ApplicationSchema;
import io.blindsum.internal.driver.AsyncFirstSession;
import io.blindsum.policy.Policy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts the parts of an encrypted session together, and ends them when it closes. Thread-safe. */
public final class DefaultEncryptedSession extends AsyncFirstSession implements EncryptedSession {
  private final CqlSession plain;
  private final CellEngine engine;
  private final TableInspector inspector;
  private final PlanCache plans;
  private final EngineExecutor workers;
  private final Dispatcher dispatcher;
  private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();

  private DefaultEncryptedSession(CqlSession plain, Policy policy, CellEngine engine) {
    super(plain);
    this.plain = plain;
    this.engine = engine;
    this.inspector = new TableInspector(plain, policy, engine);
    this.workers = new EngineExecutor(plain.getName());
    SampleCache samples = new SampleCache(inspector, engine, workers);
    PlanCache cache = new PlanCache(plain, policy, inspector.hiddenTables(), samples);
    this.plans = cache;
    SessionMetrics metrics =
        new SessionMetrics(plain, engine::ringDepth, () -> cache.current().size());
    Replanner replanner = new Replanner(plain, engine, inspector.hiddenTables(), samples, workers);
    this.dispatcher =
        new Dispatcher(plain, plans, new Cells(engine, metrics), workers, replanner, inspector);
  }

  /**
   * Wraps a session; {@code reload} is asked for the keyring when a cell has an unknown version, or
   * the active one has been retired.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // closeFuture reports the outcome
  public static EncryptedSession wrap(
      CqlSession plain, Policy policy, Keyring keyring, Supplier<Keyring> reload) {
    if (plain instanceof EncryptedSession) {
      throw new BlindsumException("This session is encrypted already. Wrap a plain one");
    }
    KeyringCheck.require(policy, keyring);
    CellEngine engine = CellEngine.create(keyring, reload);
    PolicyCache.load(policy, engine);
    DefaultEncryptedSession session = new DefaultEncryptedSession(plain, policy, engine);
    // Without the schema's events, a session would not learn that its key version was retired.
    plain.setSchemaMetadataEnabled(true);
    plain.closeFuture().whenComplete((ignored, error) -> session.release(error));
    return session;
  }

  @Override
  protected CompletionStage<AsyncResultSet> run(Statement<?> statement, boolean mayBlock) {
    return dispatcher.execute(statement, mayBlock);
  }

  @Override
  protected CompletionStage<PreparedStatement> prepareRequest(PrepareRequest request) {
    return dispatcher.prepare(request);
  }

  @Override
  public String explain(String cql) {
    requireMayBlock();
    return await(dispatcher.explain(cql));
  }

  @Override
  public CheckReport check() {
    requireMayBlock();
    return PolicyAudit.run(inspector, null, false);
  }

  @Override
  public Metadata getMetadata() {
    return ApplicationSchema.metadata(plain.getMetadata(), plans.current().applicationKeyspaces());
  }

  @Override
  public CompletionStage<Metadata> refreshSchemaAsync() {
    return plain.refreshSchemaAsync().thenApply(stored -> getMetadata());
  }

  /** Leaves it on, since tables' records arrive with it. */
  @Override
  public CompletionStage<Metadata> setSchemaMetadataEnabled(@Nullable Boolean enabled) {
    return plain.setSchemaMetadataEnabled(true).thenApply(stored -> getMetadata());
  }

  @Override
  public CompletionStage<Void> closeFuture() {
    return closed.copy();
  }

  /** Like the driver's own, lets the requests that were made before the call finish. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // closeFuture reports the outcome
  public CompletionStage<Void> closeAsync() {
    workers.whenIdle(plain::closeAsync);
    return closeFuture();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // closeFuture reports the outcome
  public CompletionStage<Void> forceCloseAsync() {
    plain.forceCloseAsync();
    return closeFuture();
  }

  /** Waiting for our threads to end would block the driver's, so it gets a thread of its own. */
  private void release(@Nullable Throwable closeFailure) {
    Runnable release =
        () -> {
          Throwable failure = closeFailure;
          try (engine) {
            workers.close();
          } catch (InterruptedException | RuntimeException e) {
            failure = e;
          }
          if (failure == null) {
            closed.complete(null);
          } else {
            closed.completeExceptionally(failure);
          }
        };
    new Thread(release, plain.getName() + "-close").start();
  }
}
