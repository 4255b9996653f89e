package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.internal.aggregate.AggregateSelect;
import io.blindsum.internal.check.RecordWriter;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.driver.Preparing;
import io.blindsum.internal.plan.Explanation;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.SchemaChange;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Decides what each call needs and on which thread, and starts it. Thread-safe. */
final class Dispatcher {
  private final CqlSession session;
  private final PlanCache plans;
  private final EngineExecutor workers;
  private final Jobs jobs;
  private final Sender sender;
  private final MirrorTargets mirrorTargets;
  private final AggregateRunner aggregates;
  private final Replanner replanner;
  private final SchemaChangeRunner schemaChanges;

  Dispatcher(
      CqlSession session,
      PlanCache plans,
      Cells cells,
      EngineExecutor workers,
      Replanner replanner,
      TableInspector inspector) {
    this.replanner = replanner;
    this.session = session;
    this.plans = plans;
    this.workers = workers;
    this.mirrorTargets = new MirrorTargets(session, cells);
    this.jobs = new Jobs(plans, cells, session.getContext());
    this.sender = new Sender(session, cells, workers, statement -> execute(statement, false));
    this.aggregates = new AggregateRunner(sender, plans.aggregation());
    this.schemaChanges =
        new SchemaChangeRunner(
            sender, plans, inspector.hiddenTables(), new RecordWriter(inspector));
  }

  CompletionStage<AsyncResultSet> execute(Statement<?> statement, boolean mayBlock) {
    Job job;
    try {
      job = jobs.of(statement);
    } catch (RuntimeException e) {
      StepFuture<AsyncResultSet> result = new StepFuture<>();
      recover(e, statement, timestampOf(statement), result);
      return result;
    }
    if (job == null) {
      return session.executeAsync(statement);
    }
    StepFuture<AsyncResultSet> result = new StepFuture<>();
    long timestamp = timestampOf(statement);
    if (mayBlock || !job.isSlow(sender.cells())) {
      tryToStart(job, timestamp, result);
    } else {
      workers.run(result, () -> tryToStart(job, timestamp, result));
    }
    return result;
  }

  /** Taken at the call, so that writes keep their order however long each takes to encrypt. */
  private long timestampOf(Statement<?> statement) {
    long own = statement.getQueryTimestamp();
    return own != Statement.NO_DEFAULT_TIMESTAMP
        ? own
        : session.getContext().getTimestampGenerator().next();
  }

  private void tryToStart(Job job, long timestamp, StepFuture<AsyncResultSet> result) {
    try {
      start(job, timestamp, result);
    } catch (RuntimeException e) {
      recover(e, job.source(), timestamp, result);
    }
  }

  private void start(Job job, long timestamp, StepFuture<AsyncResultSet> result) {
    Part first = job.parts().get(0);
    AggregateSelect aggregate = first.plan().output().aggregate();
    Optional<SchemaChange> change = first.plan().schemaChange();
    if ((aggregate != null || change.isPresent()) && job.isBatch()) {
      throw new Refusal("A batch takes only INSERT, UPDATE and DELETE");
    } else if (aggregate != null) {
      aggregates.start(first, aggregate, result);
    } else if (change.isPresent()) {
      schemaChanges.start(first, change.get(), result);
    } else if (job.hasGuards()) {
      new ConditionalWrite(sender, job, timestamp, result).start();
    } else if (job.hasMirror()) {
      new DualWrite(sender, mirrorTargets, job, timestamp, result).start();
    } else {
      sender.send(
          job,
          sender.encrypt(job, timestamp, List.of()),
          result,
          answer -> sender.deliver(job, answer, Sender.rowsOf(answer), result));
    }
  }

  private void recover(
      RuntimeException error,
      Statement<?> statement,
      long timestamp,
      StepFuture<AsyncResultSet> result) {
    if (error instanceof Jobs.NeedsPreparing) {
      startNamed((SimpleStatement) statement, timestamp, result);
    } else {
      replanner.retry(error, result, () -> restart(statement, timestamp, result));
    }
  }

  private void restart(Statement<?> statement, long timestamp, StepFuture<AsyncResultSet> result) {
    Job job;
    try {
      job = jobs.of(statement);
    } catch (Jobs.NeedsPreparing e) {
      startNamed((SimpleStatement) statement, timestamp, result);
      return;
    }
    if (job == null) {
      result.follow(session.executeAsync(statement.setQueryTimestamp(timestamp)));
    } else {
      start(job, timestamp, result);
    }
  }

  private void startNamed(SimpleStatement statement, long timestamp, StepFuture<AsyncResultSet> result) {
    workers.track(result);
    result.after(
        prepare(Preparing.requestFor(statement)),
        prepared -> {
          Runnable step =
              () -> start(jobs.named(statement, (ProtectedPrepared) prepared), timestamp, result);
          workers.run(result, () -> replanner.run(result, step));
        });
  }

  CompletionStage<PreparedStatement> prepare(PrepareRequest request) {
    CqlIdentifier keyspace = plans.keyspaceFor(request.getKeyspace());
    StepFuture<PreparedStatement> result = new StepFuture<>();
    replanner.run(
        result,
        () -> {
          Plan plan = plans.current().plan(request.getQuery(), keyspace);
          if (plan instanceof Plan.Rewritten rewritten) {
            result.after(
                session.prepareAsync(Preparing.statementFor(request, rewritten.template().text())),
                sent ->
                    result.complete(
                        new ProtectedPrepared(
                            request, sent, rewritten, plans, keyspace, session.getContext())));
          } else {
            result.after(
                session.prepareAsync(request),
                plain -> result.complete(plans.remember(plain, keyspace)));
          }
        });
    return result;
  }

  CompletionStage<String> explain(String cql) {
    StepFuture<String> result = new StepFuture<>();
    replanner.run(
        result,
        () ->
            result.complete(
                Explanation.of(
                    plans.current().plan(cql, plans.keyspaceFor(null)),
                    aggregates.modeOf(session.getContext().getConfig().getDefaultProfile()))));
    return result;
  }
}
