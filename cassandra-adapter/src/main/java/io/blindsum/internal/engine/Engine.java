package io.blindsum.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.check.RecordWriter;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.Explanation;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Rewrite;
import io.blindsum.internal.plan.Template;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Plans each statement, and starts the handler of its kind of {@link Plan}. Its futures fail with
 * an {@link InvalidResultException} if something was sent, with any other {@link BlindsumException}
 * if nothing was, or with the backend's own failure. Thread-safe.
 */
public final class Engine implements Cursor {
  final Backend backend;
  final ColumnCiphers ciphers;
  final EngineExecutor executor;
  final PlanCache plans;
  final RecordWriter records;
  final MirrorTargets mirrorTargets;
  final PreparedTexts preparedTexts;
  final SampleCache samples;
  final PageSizers pageSizers = new PageSizers();
  final AggregateHistory aggregates;
  private final KeySetUp keySetUp;
  private final Aggregation usualMode;

  /** The caller closes the executor and the ciphers' engine. */
  public Engine(Backend backend, Policy policy, ColumnCiphers ciphers, EngineExecutor executor) {
    this(backend, policy, ciphers, executor, PlanCache.MAX_CHARACTERS);
  }

  /** An engine that keeps the plans of at most this many characters of statements. */
  public Engine(
      Backend backend,
      Policy policy,
      ColumnCiphers ciphers,
      EngineExecutor executor,
      long cachedCharacters) {
    TableInspector inspector = new TableInspector(backend, policy, ciphers.engine);
    this.samples = new SampleCache(inspector, ciphers.engine, executor);
    this.backend = backend;
    this.ciphers = ciphers;
    this.executor = executor;
    this.plans = new PlanCache(backend, policy, ciphers, samples, cachedCharacters);
    this.records = new RecordWriter(inspector);
    this.mirrorTargets = new MirrorTargets(backend, ciphers);
    this.preparedTexts = new PreparedTexts(backend);
    this.usualMode = policy.aggregation();
    this.aggregates = new AggregateHistory(backend, executor.clock);
    this.keySetUp = new KeySetUp(executor);
  }

  /** Runs a request. Cancelling the stage stops its work. */
  @Override
  public <T> CompletionStage<T> execute(Request<T> request) {
    List<PlannedStatement> statements;
    try {
      statements = plan(request);
    } catch (RuntimeException e) {
      Execution<T> execution = new Execution<>(this, request);
      replan(execution, e);
      return execution;
    }
    if (statements.isEmpty()) {
      return request.forward(Attributes.NO_TIMESTAMP);
    }
    Execution<T> execution = new Execution<>(this, request);
    try {
      schedule(execution, statements, request.mayBlock());
    } catch (RuntimeException e) {
      execution.completeExceptionally(e);
    }
    return execution;
  }

  /** Plans a text, and has the server prepare what is sent in its place, unless it is plain. */
  public CompletionStage<PreparedPlan> prepare(
      String text, @Nullable CqlIdentifier keyspace, Attributes attributes) {
    StepFuture<PreparedPlan> result = new StepFuture<>();
    new Replanner(this, result)
        .run(
            () -> {
              CompiledPlan compiled = plans.plan(text, keyspace);
              if (compiled.plan instanceof Plan.Rewritten plan) {
                result.after(
                    backend.prepare(plan.rewrite().template().text(), attributes),
                    sent ->
                        result.after(
                            lookupVariables(plan.rewrite(), attributes),
                            asked ->
                                result.complete(
                                    new PreparedPlan.Substituted(
                                        plans, text, keyspace, compiled, sent, asked))));
              } else {
                result.complete(new PreparedPlan.Forwarded(text, keyspace, List.of()));
              }
            });
    return result;
  }

  /** The types of the markers that only the look-up of a key has. */
  private CompletionStage<List<ResultColumn>> lookupVariables(
      Rewrite rewrite, Attributes attributes) {
    Template lookup = rewrite.lookup().selectTerms();
    return lookup.parameters().isEmpty()
        ? completedFuture(List.of())
        : backend.prepare(lookup.text(), attributes).thenApply(PreparedQuery::variables);
  }

  /** Says what running a text would send, and what the client would do. */
  public CompletionStage<String> explain(String text, @Nullable CqlIdentifier keyspace) {
    StepFuture<String> result = new StepFuture<>();
    new Replanner(this, result)
        .run(
            () -> {
              Plan plan = plans.plan(text, keyspace).plan;
              result.complete(Explanation.of(plan, modeOf(plan, backend.newAttributes())));
            });
    return result;
  }

  public long cachedPlans() {
    return plans.size();
  }

  /** Where the aggregates of a statement with these attributes run. */
  Aggregation modeOf(Plan plan, Attributes attributes) {
    DriverExecutionProfile profile = attributes.profile;
    Aggregation asked =
        profile.isDefined(Aggregation.PROFILE_OPTION)
            ? Aggregation.parse(profile.getString(Aggregation.PROFILE_OPTION))
            : usualMode;
    return plan instanceof Plan.Aggregate aggregate && ciphers.engine.keyring().isReader()
        ? aggregate.select().modeFor(asked, column -> ciphers.of(column).decryptsSums())
        : asked;
  }

  /** Those statements of a request that must be rewritten. */
  private List<PlannedStatement> plan(Request<?> request) {
    List<Invocation> invocations = request.statements();
    List<PlannedStatement> planned = new ArrayList<>(invocations.size());
    for (int i = 0; i < invocations.size(); i++) {
      Invocation invocation = invocations.get(i);
      PreparedPlan prepared = invocation.prepared();
      CompiledPlan compiled =
          prepared != null
              ? prepared.planIn(plans)
              : plans.plan(invocation.text(), request.keyspace());
      compiled.plan.blobValues().check(invocation);
      if (!(compiled.plan instanceof Plan.Plain)) {
        planned.add(PlannedStatement.of(i, invocation, compiled));
      }
    }
    return planned;
  }

  private void replan(Execution<?> execution, RuntimeException error) {
    execution.replanner().retry(error, () -> schedule(execution, plan(execution.request), false));
  }

  /** Starts on this thread unless encrypting is slow and the thread must not block. */
  private void schedule(
      Execution<?> execution, List<PlannedStatement> statements, boolean mayBlock) {
    if (!PlannedStatement.areSlow(statements)) {
      tryToStart(execution, statements);
      return;
    }
    execution.sealsSlowly();
    if (!execution.request.mayBlock()) {
      execution.admit();
    }
    CompletableFuture<?> keys = keySetUp.start(statements);
    if (keys != null) {
      // Deriving a key can take longer than a usual time-out, and must not fail the first writes.
      execution.deadline.lift();
      execution.watch();
      execution.after(
          keys,
          ready -> {
            execution.deadline.restart();
            execution.onWorker(() -> tryToStart(execution, statements));
          });
    } else if (mayBlock) {
      tryToStart(execution, statements);
    } else {
      execution.onWorker(() -> tryToStart(execution, statements));
    }
  }

  private void tryToStart(Execution<?> execution, List<PlannedStatement> statements) {
    try {
      start(execution, statements);
    } catch (RuntimeException e) {
      replan(execution, e);
    }
  }

  private void start(Execution<?> execution, List<PlannedStatement> statements) {
    execution.statements = statements;
    if (!PlannedStatement.useProtectedRows(statements)) {
      // The driver's time-out leaves out the wait for the nodes to agree on a new schema.
      execution.deadline.lift();
    }
    if (statements.isEmpty()) {
      execution.forward();
      return;
    } else if (statements.get(0).arguments().awaitsNames()) {
      startOnceNamed(execution, statements.get(0));
      return;
    }
    for (int i = 0; i < statements.size(); i++) {
      if (statements.get(i).compiled().needsResolving) {
        new KeyResolver(execution).resolve(() -> startHandler(execution));
        return;
      }
    }
    startHandler(execution);
  }

  private static void startHandler(Execution<?> execution) {
    List<PlannedStatement> statements = execution.statements;
    Plan plan = execution.isBatch() ? leadingPlan(statements) : statements.get(0).plan();
    if (plan instanceof Plan.Write) {
      WriteHandler.start(execution);
    } else if (plan instanceof Plan.Read) {
      ReadHandler.start(execution);
    } else if (plan instanceof Plan.ClientRead read) {
      ClientReadHandler.start(execution, read);
    } else if (plan instanceof Plan.Conditional) {
      new ConditionalHandler(execution).start();
    } else if (plan instanceof Plan.Mirrored) {
      new MirroredHandler(execution).start();

    } else if (plan instanceof Plan.Aggregate aggregate) {
      AggregateHandler.start(execution, aggregate);
    } else {
      DefinitionHandler.start(execution, (Plan.Definition) plan);
    }
  }

  /** The plan whose handler can run all these statements as one batch. */
  private static Plan leadingPlan(List<PlannedStatement> statements) {
    Plan leading = statements.get(0).plan();
    for (PlannedStatement statement : statements) {
      Plan plan = statement.plan();
      if (plan instanceof Plan.Read
          || plan instanceof Plan.ClientRead
          || plan instanceof Plan.Aggregate
          || plan instanceof Plan.Definition) {
        throw new Refusal("A batch takes only INSERT, UPDATE and DELETE");
      } else if (plan instanceof Plan.Mirrored
          || (plan instanceof Plan.Conditional && !(leading instanceof Plan.Mirrored))) {
        leading = plan;
      }
    }
    return leading;
  }

  /** Cassandra names a {@code ?} after what it stands for, and tells the name only on preparing. */
  private void startOnceNamed(Execution<?> execution, PlannedStatement statement) {
    Request<?> request = execution.request;
    execution.onWorkerAfter(
        prepare(statement.invocation().text(), request.keyspace(), request.attributes()),
        prepared ->
            execution
                .replanner()
                .run(
                    () ->
                        start(
                            execution,
                            List.of(statement.named((PreparedPlan.Substituted) prepared, plans)))));
  }
}
