package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.EncryptedResultException;
import io.blindsum.internal.check.RecordWriter;
import io.blindsum.internal.driver.HiddenTables;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.SchemaChange;
import java.util.List;

/**
 * Runs a {@link SchemaChange}: plans it again from a fresh schema, sends it, and then makes the
 * records follow. Thread-safe.
 */
record SchemaChangeRunner(Sender sender, PlanCache plans, HiddenTables hidden, RecordWriter records) {

  void start(Part part, SchemaChange change, StepFuture<AsyncResultSet> result) {
    EngineExecutor workers = sender.workers();
    workers.track(result);
    String text =
        part.prepared() != null
            ? part.prepared().getQuery()
            : ((SimpleStatement) part.source()).getQuery();
    CqlIdentifier keyspace =
        part.prepared() != null
            ? part.prepared().keyspace()
            : plans.keyspaceFor(part.source().getKeyspace());
    result.after(
        workers.runBlocking(() -> refresh(change)),
        fresh ->
            workers.run(
                result,
                () -> send(part, (Plan.Rewritten) plans.current().plan(text, keyspace), result)));
  }

  private void refresh(SchemaChange change) {
    if (change instanceof SchemaChange.OfTable altered) {
      hidden.read(altered.stored());
    }
    sender.session().refreshSchema();
  }

  private void send(Part first, Plan.Rewritten plan, StepFuture<AsyncResultSet> result) {
    // It goes as text, which holds the record as it is now, even if it was prepared.
    Job job =
        new Job(
            first.source(), null, List.of(new Part(first.source(), plan, first.arguments(), null)));
    sender.send(
        job,
        sender.encrypt(job, first.source().getQueryTimestamp(), List.of()),
        result,
        answer ->
            result.after(
                sender
                    .workers()
                    .runBlocking(() -> records.follow(plan.schemaChange().orElseThrow())),
                followed -> sender.deliver(job, answer, List.of(), result),
                error ->
                    result.completeExceptionally(
                        new EncryptedResultException(
                            "The schema was changed, but a table's record was not. Run `blindsum check --record`. "
                                + error.getMessage()))));
  }
}
