package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.EncryptedResultException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.aggregate.AggregateCall;
import io.blindsum.internal.aggregate.AggregateSelect;
import io.blindsum.internal.aggregate.AggregatePager;
import io.blindsum.internal.aggregate.TypedPlan;
import io.blindsum.internal.driver.ApplicationInfo;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.driver.Definitions;
import io.blindsum.internal.driver.Preparing;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Hands a statement with aggregates to a {@link AggregatePager}, and its pages back. Thread-safe. */
final class AggregateRunner {
  private final Sender sender;
  private final CqlSession session;
  private final Aggregation usualMode;

  /** Weak keys compare by identity. */
  private final Cache<AggregateSelect, TypedPlan> typedPlans =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().maximumSize(1000).build();

  AggregateRunner(Sender sender, Aggregation usualMode) {
    this.sender = sender;
    this.session = sender.session();
    this.usualMode = usualMode;
  }

  /** The mode of statements that run under a profile. */
  Aggregation modeOf(DriverExecutionProfile profile) {
    return profile.isDefined(Aggregation.PROFILE_OPTION)
        ? Aggregation.parse(profile.getString(Aggregation.PROFILE_OPTION))
        : usualMode;
  }

  void start(Part part, AggregateSelect plan, StepFuture<AsyncResultSet> result) {
    EngineExecutor workers = sender.workers();
    TypedPlan known = typedPlans.getIfPresent(plan);
    if (known != null) {
      workers.run(result, () -> run(part, known, result));
      return;
    }
    workers.track(result);
    String shape = part.plan().template().text();
    result.after(
        part.prepared() != null
            ? CompletableFuture.completedFuture(part.prepared().sent())
            : session
                .prepareAsync(
                    Preparing.statementFor(
                        Preparing.requestFor((SimpleStatement) part.source()), shape))
                .toCompletableFuture()
                .copy(),
        sent ->
            workers.run(
                result,
                () -> {
                  TypedPlan typed = new TypedPlan(plan, sent.getResultSetDefinitions());
                  typedPlans.put(plan, typed);
                  run(part, typed, result);
                }));
  }

  private void run(Part part, TypedPlan typed, StepFuture<AsyncResultSet> result) {
    Statement<?> source = part.source();
    Template shape = part.plan().template();
    @Nullable ByteBuffer[] bound = part.arguments().bind(shape);
    Map<Parameter, @Nullable ByteBuffer> values = new HashMap<>();
    for (int i = 0; i < bound.length; i++) {
      values.put(shape.parameters().get(i), bound[i]);
    }
    Statement<?> attributes =
        part.encrypt(source.getQueryTimestamp(), List.of(), sender.cells(), session.getContext());
    DriverExecutionProfile profile = DriverStatements.profile(source, session.getContext());
    AggregatePager pager =
        new AggregatePager(
            new AggregateCall(
                typed,
                attributes,
                profile,
                modeOf(profile),
                values,
                part.arguments()::evaluate,
                session,
                sender.cells(),
                sender.workers()::execute));
    deliver(pager, typed.columns(), source, result);
  }

  private void deliver(
      AggregatePager pager, ColumnDefinitions columns, Statement<?> source, StepFuture<AsyncResultSet> result) {
    result.after(
        pager.next(),
        page -> {
          List<Row> rows = new ArrayList<>();
          for (List<@Nullable ByteBuffer> values : page.rows()) {
            rows.add(
                Definitions.row(columns, values.toArray(ByteBuffer[]::new), session.getContext()));
          }
          ApplicationInfo info =
              new ApplicationInfo(page.info(), source, page.pagingState(), session.getContext());
          AtomicBoolean continued = new AtomicBoolean();
          // The pager goes on once. A second call starts again from the paging state.
          result.complete(
              new ApplicationResultSet(
                  columns,
                  rows,
                  info.withWarnings(page.warnings()),
                  next ->
                      continued.getAndSet(true)
                          ? sender.application().apply(next)
                          : nextPage(pager, columns, next)));
        },
        error -> result.completeExceptionally(translate(error, source)));
  }

  private CompletionStage<AsyncResultSet> nextPage(
      AggregatePager pager, ColumnDefinitions columns, Statement<?> source) {
    StepFuture<AsyncResultSet> result = new StepFuture<>();
    sender.workers().run(result, () -> deliver(pager, columns, source, result));
    return result;
  }

  private Throwable translate(Throwable error, Statement<?> source) {
    if (error instanceof DriverException failure && failure.getExecutionInfo() != null) {
      failure.setExecutionInfo(
          new ApplicationInfo(failure.getExecutionInfo(), source, null, session.getContext()));
    }
    return error instanceof BlindsumException && !(error instanceof Refusal)
        ? new EncryptedResultException(String.valueOf(error.getMessage()))
        : Errors.translate(error);
  }
}
