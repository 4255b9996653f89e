package io.blindsum.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans a SELECT whose rows are the result, once their cells are opened. */
record ReadPlanner(Rewriter rewriter, FormulaReader formulas, SelectClauses clauses) {

  /** Whether the client need not filter or compute, and can find each cell by its result's name. */
  boolean accepts() {
    Set<CqlIdentifier> names = new HashSet<>();
    for (Command.Selector selector : select().selectors()) {
      CqlIdentifier name = nameOf(selector);
      if ((!(selector.term() instanceof Term.Column) && formulas.isSecret(selector.term()))
          || (name != null && (ResultCells.isHidden(name) || !names.add(name)))) {
        return false;
      }
    }
    return clauses.filters().isEmpty();
  }

  Plan plan() {
    ResultCells output = select().selectors().isEmpty() ? ResultCells.wholeRows(table()) : output();
    // The server's JSON does not spell every key exactly, so the client prints rows with cells.
    Span json = output.cells().isEmpty() ? null : select().jsonWord();
    if (json != null) {
      rewriter.replace(json, "");
    }
    PageLimit limit =
        pageLimit(
            select().selectors().stream()
                .map(selector -> rewriter.source().textOf(selector.span()))
                .collect(joining(", ")),
            columnsOf(output.cells()));
    return rewriter.planRead(
        new ResultCells(output.cells(), json != null, limit, output.givenKey()));
  }

  /**
   * What limits the pages of these selectors, which have these cells. It may change the GROUP BY.
   */
  PageLimit pageLimit(String selectors, List<ProtectedColumn> cells) {
    if (clauses.sortsRows() || namesOneRow()) {
      return PageLimit.NONE;
    } else if (select().aggregates(formulas::isUserAggregate)
        || !(select().groupBy().isEmpty() || dropIdleGrouping())) {
      return PageLimit.FixedRows.forCells(
          cells, column -> CellFormat.of(column.spec()).largestCellSize(0));
    }
    return new PageLimit.SizesSeen(table().cql() + ": " + selectors);
  }

  private boolean namesOneRow() {
    return table().schema().primaryKey().stream()
        .allMatch(
            name ->
                clauses.has(each -> each.isOn(List.of(name)) && each.is(Relation.Operator.EQUAL)));
  }

  /**
   * Leaves out a GROUP BY that puts each row in a group of its own, and says whether it did.
   * Cassandra 5.0 fails on the second page of one.
   */
  private boolean dropIdleGrouping() {
    List<Term> groups = select().groupBy();
    boolean idle =
        table().schema().clusteringKey().isEmpty()
            && groups.stream()
                .map(term -> term instanceof Term.Column column ? column.name() : term)
                .toList()
                .equals(table().schema().partitionKey());
    if (idle) {
      rewriter.replace(requireNonNull(select().groupClause()), "");
    }
    return idle;
  }

  private ResultCells output() {
    Map<CqlIdentifier, CellPlacement> cells = new HashMap<>();
    for (Command.Selector selector : select().selectors()) {
      if (selector.term() instanceof Term.Column named) {
        ProtectedColumn column = table().column(named.name());
        if (column != null) {
          cells.put(requireNonNull(nameOf(selector)), new CellPlacement.Cell(column));
        }
      } else {
        formulas.requirePlain(selector.term());
      }
    }
    Map<CqlIdentifier, Term> given = givenPartitionKey();
    selectKey(given.keySet(), ProtectedColumn.keyOf(columnsOf(cells)));
    return new ResultCells(Map.copyOf(cells), false, PageLimit.NONE, given);
  }

  /**
   * The markers that name the one partition of a statement, if markers do. Fetching those columns
   * would slow every point read.
   */
  private Map<CqlIdentifier, Term> givenPartitionKey() {
    List<CqlIdentifier> key = table().schema().partitionKey();
    Map<CqlIdentifier, Term> given = new HashMap<>();
    for (Relation relation : select().where()) {
      if (relation.operator() == Relation.Operator.EQUAL
          && relation.left() instanceof Term.Column column
          && key.contains(column.name())
          && relation.right() instanceof Term.Marker) {
        given.put(column.name(), relation.right());
      }
    }
    return given.size() == key.size() ? Map.copyOf(given) : Map.of();
  }

  /** Adds those columns of the cells' key that the result lacks under their own names. */
  private void selectKey(Set<CqlIdentifier> given, List<KeyColumn> key) {
    StringBuilder hidden = new StringBuilder();
    for (KeyColumn column : key) {
      CqlIdentifier name = column.name();
      boolean selected =
          select().selectors().stream()
              .anyMatch(
                  each ->
                      each.alias() == null
                          && each.term() instanceof Term.Column plain
                          && plain.name().equals(name));
      if (!selected && !given.contains(name)) {
        hidden.append(
            ", " + CqlNames.cql(name) + " AS " + CqlNames.cql(ResultCells.hiddenName(name)));
      }
    }
    int end = select().selectors().get(select().selectors().size() - 1).span().end();
    rewriter.replace(new Span(end, end), hidden.toString());
  }

  private static List<ProtectedColumn> columnsOf(Map<CqlIdentifier, CellPlacement> cells) {
    return cells.values().stream().flatMap(cell -> cell.columns().stream()).toList();
  }

  /** A result's name, or null if only the server knows it. */
  private static @Nullable CqlIdentifier nameOf(Command.Selector selector) {
    return selector.alias() == null && selector.term() instanceof Term.Column column
        ? column.name()
        : selector.alias();
  }

  private Command.Select select() {
    return clauses.select();
  }

  private ProtectedTable table() {
    return clauses.table();
  }
}
