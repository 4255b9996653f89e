package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.ClientSelect;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.value.ByteRow;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a {@link Plan.ClientRead}. The server first tells the inputs' types, so that the client can
 * check its part before anything is sent.
 */
final class ClientReadHandler {
  private ClientReadHandler() {}

  static void start(Execution<?> execution, Plan.ClientRead plan) {
    PlannedStatement statement = execution.statements.get(0);
    String text = plan.rewrite().template().text();
    PreparedQuery sent = statement.sent();
    PreparedQuery known =
        sent != null && sent.text().equals(text) ? sent : statement.compiled().prepared;
    // Preparing each text that comes with its own literals would crowd the server's cache. A
    // statement that was prepared needs it anew when the table's columns for * have changed.
    String wanted = sent == null ? plan.select().shape() : text;
    if (known != null && (sent == null || known.text().equals(text))) {
      run(execution, plan.select(), known);
      return;
    }
    Backend backend = execution.engine.backend;
    execution.onWorkerAfter(
        backend.prepare(wanted, backend.newAttributes()),
        prepared -> {
          statement.compiled().prepared = prepared;
          run(execution, plan.select(), prepared);
        });
  }

  /** Compiles a plan for the columns that the server describes. */
  static TypedRows typed(ClientSelect select, List<ResultColumn> stored) {
    TypedRows typed = new TypedRows(select.clauses(), select.inputs(), stored);
    typed.select(select.results(), typed.slots);
    return typed;
  }

  private static void run(Execution<?> execution, ClientSelect select, PreparedQuery prepared) {
    PlannedStatement given = execution.statements.get(0);
    PlannedStatement statement = given.sent() == null ? given : given.boundTo(prepared);
    execution.statements = List.of(statement);
    LastValue<List<ResultColumn>, BoundRows> bound =
        new LastValue<>(
            columns ->
                statement.compiled().clientRows.get(columns).bind(statement.arguments()::evaluate));
    // This refuses bad values before anything is sent.
    BoundRows expected = bound.get(prepared.resultColumns());
    if (!expected.tests().isEmpty()) {
      new FilterPager(execution, select, bound).fill(execution);
      return;
    }
    execution.engine.executor.track(execution);
    ReadHandler.fetch(
        execution,
        () -> execution.seal(List.of()),
        (query, page) ->
            execution.onWorker(() -> deliver(execution, bound.get(page.columns()), page)));
  }

  private static void deliver(Execution<?> execution, BoundRows bound, Page page) {
    InputReader reader = new InputReader(bound, 0, execution.engine.ciphers);
    List<ByteRow> rows = new ArrayList<>(page.rows().size());
    for (ByteRow row : page.rows()) {
      reader.readRest(row);
      rows.add(bound.typed().row(reader.scope));
    }
    reader.finish();
    execution.finish(
        new Page(
            bound.typed().columns(), rows, page.pagingState(), page.warnings(), page.details()),
        execution.engine);
  }
}
