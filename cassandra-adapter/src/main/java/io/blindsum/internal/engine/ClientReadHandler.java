package io.blindsum.internal.engine;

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
 * Runs a {@link Plan.ClientRead}. The server prepares its text first, which tells the inputs'
 * types.
 */
final class ClientReadHandler {
  private ClientReadHandler() {}

  static void start(Execution<?> execution, Plan.ClientRead plan) {
    PlannedStatement statement = execution.statements.get(0);
    String text = plan.rewrite().template().text();
    // The text for * changes with the table's columns.
    PreparedQuery known =
        statement.sent() != null && statement.sent().text().equals(text)
            ? statement.sent()
            : statement.compiled().prepared;
    if (known != null) {
      run(execution, plan.select(), known);
      return;
    }
    execution.onWorkerAfter(
        execution.engine.backend.prepare(text, execution.engine.backend.newAttributes()),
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
    PlannedStatement statement = execution.statements.get(0).boundTo(prepared);
    execution.statements = List.of(statement);
    LastValue<List<ResultColumn>, BoundRows> bound =
        new LastValue<>(
            columns ->
                statement.compiled().clientRows.get(columns).bind(statement.arguments()::evaluate));
    // This refuses bad values before anything is sent.
    BoundRows expected = bound.get(prepared.resultColumns());
    if (!expected.tests().isEmpty()) {
      new FilterPager(execution, select, bound, prepared.resultColumns()).fill(execution);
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
