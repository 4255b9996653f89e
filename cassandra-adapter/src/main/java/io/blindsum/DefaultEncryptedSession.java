package io.blindsum;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.dse.driver.internal.core.cql.reactive.CqlRequestReactiveProcessor;
import com.datastax.dse.driver.internal.core.cql.reactive.DefaultReactiveResultSet;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.ResultSets;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.datastax.oss.driver.internal.core.type.codec.registry.CachingCodecRegistry;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.KeyringWatcher;
import io.blindsum.internal.codec.PolicyCache;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.internal.driver.DriverPrepared;
import io.blindsum.internal.driver.DriverSchema;
import io.blindsum.internal.driver.SessionGauges;
import io.blindsum.internal.engine.Engine;
import io.blindsum.internal.engine.EngineExecutor;
import io.blindsum.internal.engine.PreparedPlan;
import io.blindsum.policy.Policy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The front that puts the {@link Engine} behind the driver's interfaces. Thread-safe. */
final class DefaultEncryptedSession extends SessionWrapper implements EncryptedSession {
  final CqlSession plain;
  final InternalDriverContext context;
  private final Policy policy;
  private final KeyringWatcher keys;
  private final DriverBackend backend;
  private final EngineExecutor executor;
  private final Engine engine;
  private final SessionGauges gauges;
  private final LastValue<DriverSchema, Map<CqlIdentifier, KeyspaceMetadata>> shownKeyspaces;
  private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();

  private final PreparedStatements statements = new PreparedStatements();

  /** The plans of statements that the driver has prepared as they were, by identity. */
  private final Cache<PreparedStatement, PreparedPlan> forwarded =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private DefaultEncryptedSession(CqlSession plain, Policy policy, KeyringWatcher keys) {
    super(plain);
    CellEngine cells = keys.engine;
    this.gauges = new SessionGauges(plain);
    ColumnCiphers ciphers = new ColumnCiphers(cells, gauges.areOn());
    this.plain = plain;
    this.context = (InternalDriverContext) plain.getContext();
    this.policy = policy;
    this.keys = keys;
    this.backend = new DriverBackend(plain);
    // On these threads a synchronous call fails at once, where it might else deadlock.
    this.executor = new EngineExecutor(plain.getName(), new BlockingOperation.SafeThreadFactory());
    this.engine = new Engine(backend, policy, ciphers, executor);
    this.shownKeyspaces =
        new LastValue<>(schema -> ApplicationSchema.keyspaces(schema.keyspaces(), policy));
    gauges.add("cells-sealed", ciphers.sealing.cells()::sum);
    gauges.add("seal-nanos", ciphers.sealing.nanos()::sum);
    gauges.add("cells-opened", ciphers.opening.cells()::sum);
    gauges.add("open-nanos", ciphers.opening.nanos()::sum);
    gauges.add("ring-depth", cells::ringDepth);
    gauges.add("cached-plans", engine::cachedPlans);
    gauges.add("key-version", () -> cells.keyring().activeVersion());
    gauges.add("keyring-stale", () -> keys.problem().isPresent() ? 1 : 0);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // closeFuture reports the outcome
  static EncryptedSession wrap(CqlSession plain, Policy policy, KeyringSource keyring) {
    Logger log = LoggerFactory.getLogger(EncryptedSession.class);
    if (LoggerFactory.getLogger(CachingCodecRegistry.class).isTraceEnabled()) {
      log.warn(
          "At level TRACE, {} logs each bound value before it is encrypted. Raise its level",
          CachingCodecRegistry.class.getName());
    }
    KeyringWatcher keys =
        KeyringWatcher.start(
            plain.getName(),
            keyring,
            each -> KeyringCheck.require(policy, each),
            problem -> log.warn("[{}] {}", plain.getName(), problem));
    DefaultEncryptedSession session;
    try {
      session = new DefaultEncryptedSession(plain, policy, keys);
    } catch (RuntimeException | Error e) {
      keys.close();
      throw e;
    }
    try {
      PolicyCache.load(policy, keys.engine);
      // Without the schema's events, a session would not learn that its key version was retired.
      plain.setSchemaMetadataEnabled(true);
    } finally {
      // After a failure too, on which the caller closes the plain session.
      plain.closeFuture().whenComplete((ignored, error) -> session.release(error));
    }
    return session;
  }

  @Override
  public CompletionStage<AsyncResultSet> executeAsync(Statement<?> statement) {
    return run(statement, false);
  }

  @Override
  @SuppressWarnings("unchecked") // each branch has compared the result type
  public <RequestT extends Request, ResultT> ResultT execute(
      RequestT request, GenericType<ResultT> resultType) {
    if (request instanceof Statement<?> statement) {
      if (resultType.equals(Statement.ASYNC)) {
        return (ResultT) run(statement, false);
      } else if (resultType.equals(Statement.SYNC)) {
        BlockingOperation.checkNotDriverThread();
        return (ResultT) ResultSets.newInstance(StepFuture.await(run(statement, true)));
      } else if (Reactive.isResultType(resultType)) {
        return (ResultT) Reactive.resultSet(this, statement);
      }
    } else if (request instanceof PrepareRequest prepare) {
      if (resultType.equals(PrepareRequest.ASYNC)) {
        return (ResultT) prepareRequest(prepare);
      } else if (resultType.equals(PrepareRequest.SYNC)) {
        BlockingOperation.checkNotDriverThread();
        return (ResultT) StepFuture.await(prepareRequest(prepare));
      }
    }
    throw new RefusedStatementException(
        "An encrypted session cannot check a %s that gives a %s. Use execute, executeAsync or executeReactive with a CQL statement"
            .formatted(request.getClass().getName(), resultType));
  }

  /** Runs a statement, doing slow work on the calling thread only if it {@code mayBlock}. */
  private CompletionStage<AsyncResultSet> run(Statement<?> statement, boolean mayBlock) {
    return engine.execute(new DriverRequest(this, statement, mayBlock));
  }

  private CompletionStage<PreparedStatement> prepareRequest(PrepareRequest request) {
    StepFuture<PreparedStatement> result = new StepFuture<>();
    executor.track(result);
    result.after(
        completedFuture(request).thenCompose(this::plan),
        plan -> {
          if (plan instanceof PreparedPlan.Substituted substituted) {
            PreparedStatement sent = ((DriverPrepared) substituted.sent()).statement();
            result.complete(
                statements.intern(
                    request, new ApplicationPrepared(request, substituted, sent, context)));
          } else {
            result.after(
                plain.prepareAsync(request),
                prepared -> {
                  forwarded.put(prepared, plan);
                  result.complete(prepared);
                });
          }
        },
        error -> result.completeExceptionally(DriverRequest.translate(error)));
    return result;
  }

  private CompletionStage<PreparedPlan> plan(PrepareRequest request) {
    Attributes attributes = new Attributes(Conversions.resolveExecutionProfile(request, context));
    attributes.keyspace = request.getKeyspace();
    attributes.customPayload = request.getCustomPayload();
    return engine.prepare(request.getQuery(), keyspaceFor(attributes.keyspace), attributes);
  }

  PreparedPlan planOf(PreparedStatement prepared) {
    return prepared instanceof ApplicationPrepared own
        ? own.plan
        : forwarded.get(prepared, this::adopt);
  }

  /** The driver does not tell the keyspace in which another session prepared a statement. */
  private PreparedPlan adopt(PreparedStatement prepared) {
    DriverPrepared described = new DriverPrepared(prepared);
    List<QualifiedName> tables =
        Stream.concat(described.resultColumns().stream(), described.variables().stream())
            .map(column -> new QualifiedName(column.keyspace(), column.table()))
            .distinct()
            .toList();
    CqlIdentifier keyspace = tables.isEmpty() ? null : tables.get(tables.size() - 1).keyspace();
    return new PreparedPlan.Forwarded(prepared.getQuery(), keyspaceFor(keyspace), tables);
  }

  /** The keyspace of unqualified tables in a statement that has this keyspace of its own. */
  @Nullable CqlIdentifier keyspaceFor(@Nullable CqlIdentifier own) {
    return own != null ? own : plain.getKeyspace().orElse(null);
  }

  @Override
  public String explain(String cql) {
    BlockingOperation.checkNotDriverThread();
    return StepFuture.await(
        engine
            .explain(cql, keyspaceFor(null))
            .exceptionallyCompose(error -> failedFuture(DriverRequest.translate(error))));
  }

  @Override
  public CheckReport check() {
    BlockingOperation.checkNotDriverThread();
    CheckReport report =
        PolicyCheck.run(new TableInspector(backend, policy, keys.engine), null, false);
    return new CheckReport(
        report.tables(),
        Stream.concat(keys.problem().stream(), report.mismatches().stream()).toList(),
        report.notes());
  }

  @Override
  public Metadata getMetadata() {
    return ApplicationSchema.metadata(plain.getMetadata(), shownKeyspaces.get(backend.schema()));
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
    executor.whenIdle(plain::closeAsync);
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
          try (keys;
              gauges) {
            executor.close();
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

  /** A class of its own, since applications may leave the Reactive Streams library out. */
  private static final class Reactive {
    static boolean isResultType(GenericType<?> type) {
      return type.equals(CqlRequestReactiveProcessor.REACTIVE_RESULT_SET);
    }

    static Object resultSet(DefaultEncryptedSession session, Statement<?> statement) {
      return new DefaultReactiveResultSet(() -> session.run(statement, false));
    }
  }
}
