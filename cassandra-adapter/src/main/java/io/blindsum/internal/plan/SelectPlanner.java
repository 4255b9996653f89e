package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Plans SELECT on a protected table. One instance plans one statement. */
final class SelectPlanner {
  private final Rewriter rewriter;
  private final ProtectedTable table;
  private final Command.Select select;
  private final FormulaReader formulas;
  private final InputPlanner inputs;

  SelectPlanner(Rewriter rewriter, ProtectedTable table, Schema schema, Command.Select select) {
    this.rewriter = rewriter;
    this.table = table;
    this.select = select;
    this.formulas = new FormulaReader(table, schema);
    this.inputs = new InputPlanner(rewriter, table, formulas);
  }

  Plan plan() {
    SelectClauses clauses = new FilterPlanner(rewriter, table, inputs).plan(select);
    checkOrderAndGroups(clauses);
    AggregatePlanner aggregates = new AggregatePlanner(rewriter, formulas, inputs, clauses);
    if (aggregates.accepts()) {
      return aggregates.plan();
    }
    ReadPlanner read = new ReadPlanner(rewriter, formulas, clauses);
    return read.accepts() ? read.plan() : planOnClient(clauses, read);
  }

  private void checkOrderAndGroups(SelectClauses clauses) {
    for (Command.Ordering ordering : select.orderBy()) {
      ProtectedColumn column = table.column(ordering.column());
      if (column != null) {
        throw new Refusal(column, "so the server cannot order by it. Sort in the application");
      }
    }
    for (Term group : select.groupBy()) {
      for (ProtectedColumn column : table.encryptedIn(group)) {
        if (!(group instanceof Term.Column)
            || !table.schema().primaryKey().contains(column.name())) {
          throw new Refusal(
              column,
              "and the server can group by it only as a whole column of the primary key. Group in the application");
        }
      }
    }
    // The server would refuse this too, but for the key that is added to it.
    if (select.distinct()
        && !select.selectors().isEmpty()
        && !clauses.partitionKey().stream().allMatch(UsedColumns.selectedBy(select))
        && !clauses.listsPartitions()) {
      throw new Refusal(
          "SELECT DISTINCT on " + table.cql() + " must select all the partition key columns");
    }
  }

  /** With a filter, the client counts the rows for both limits too. */
  private Plan planOnClient(SelectClauses clauses, ReadPlanner read) {
    List<Selection> results =
        clauses.selectors().stream()
            .map(selector -> new Selection(selector.alias(), inputs.formula(selector.term())))
            .toList();
    boolean filtered = !clauses.filters().isEmpty();
    List<Integer> position = filtered ? position(clauses) : List.of();
    List<RowInput> selected = inputs.inputs();
    SplitStatement query = new SplitStatement(Map.of()).add(clauses.selectWord());
    for (int i = 0; i < selected.size(); i++) {
      query.add(i == 0 ? "" : ", ").add(selected.get(i).text());
    }
    PageLimit limit = read.pageLimit(query.text(), RowInput.columnsOf(selected));

    if (filtered) { // An aggregate that the driver has not heard of would fold the rows before they
      // are filtered.
      select.selectors().forEach(selector -> formulas.requireKnownCalls(selector.term()));
      clauses.rows(query, new Split.Whole());
    } else {
      clauses.asWritten(query, rewriter);
    }
    return new Plan.ClientRead(
        rewriter.rewrite(query.template(), new ResultCells(Map.of(), false, limit, Map.of())),
        new ClientSelect(clauses, shapeOf(selected), selected, results, position));
  }

  /**
   * The driver caches what it has prepared by its text, so that changes with the table's columns.
   */
  private String shapeOf(List<RowInput> selected) {
    return "SELECT %s FROM %s /* %x */"
        .formatted(
            selected.stream().map(input -> input.text().text()).collect(joining(", ")),
            table.cql(),
            table.schema().columns().toString().hashCode());
  }

  private List<Integer> position(SelectClauses clauses) {
    List<Integer> position = new ArrayList<>();
    if (!clauses.listsPartitions()) {
      position.add(inputs.plain(clauses.token()));
    }
    for (CqlIdentifier column :
        select.distinct() ? clauses.partitionKey() : table.schema().primaryKey()) {
      position.add(inputs.stored(column));
    }
    return List.copyOf(position);
  }
}
