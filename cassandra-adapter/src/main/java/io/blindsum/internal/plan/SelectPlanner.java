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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans SELECT on a protected table. */
record SelectPlanner(Rewriter rewriter, ProtectedTable table, Schema schema) {
  /** Functions that give the right answer for a cell, since they do not look at its value. */
  private static final Set<String> BLIND_FUNCTIONS =
      Set.of("writetime", "maxwritetime", "ttl", "count", "token");

  Plan plan(Command.Select select) {
    new WherePlanner(rewriter, table).plan(select.where());
    for (Command.Ordering ordering : select.orderBy()) {
      ProtectedColumn column = table.column(ordering.column());
      if (column != null) {
        throw new Refusal(column, "so the server cannot order by it. Sort in the application");
      }
    }
    for (Term group : select.groupBy()) {
      table.encryptedIn(group).forEach(WherePlanner::requireEquality);
      if (!(group instanceof Term.Column)) {
        requireBlind(group);
      }
    }
    requireWholeKeyIfDistinct(select);
    AggregatePlanner aggregates = new AggregatePlanner(rewriter, table, this::isUserAggregate);
    if (aggregates.accepts(select)) {
      AggregateSelect plan = aggregates.plan(select);
      return new Plan.Aggregate(rewriter.rewrite(aggregates.shape(plan), ResultCells.CLEAR), plan);
    }
    ResultCells output =
        select.selectors().isEmpty() ? ResultCells.wholeRows(table) : output(select);
    // The server's JSON does not spell every key exactly, so the client prints rows with cells.
    Span json = output.cells().isEmpty() ? null : select.jsonWord();
    if (json != null) {
      rewriter.replace(json, "");
    }
    return rewriter.planRead(
        new ResultCells(
            output.cells(), json != null, pageLimit(select, output), output.givenKey()));
  }

  private PageLimit pageLimit(Command.Select select, ResultCells output) {
    if (cannotBePaged(select) || namesOneRow(select)) {
      return PageLimit.NONE;
    } else if (select.aggregates(this::isUserAggregate)
        || !(select.groupBy().isEmpty() || dropIdleGrouping(select))) {
      return PageLimit.FixedRows.forCells(
          output.cells().values().stream().flatMap(cell -> cell.columns().stream()).toList(),
          column -> CellFormat.of(column.spec()).largestCellSize(0));
    }
    return new PageLimit.SizesSeen(
        select.selectors().stream()
            .map(selector -> rewriter.source().textOf(selector.span()))
            .collect(joining(", ", table.cql() + ": ", "")));
  }

  private boolean namesOneRow(Command.Select select) {
    return table.schema().primaryKey().stream()
        .allMatch(
            name ->
                select.where().stream()
                    .anyMatch(
                        relation ->
                            relation.operator() == Relation.Operator.EQUAL
                                && relation.left() instanceof Term.Column column
                                && column.name().equals(name)));
  }

  /**
   * Leaves out a GROUP BY that puts each row in a group of its own, and says whether it did.
   * Cassandra 5.0 fails on the second page of one.
   */
  private boolean dropIdleGrouping(Command.Select select) {
    List<Term> groups = select.groupBy();
    boolean idle =
        table.schema().clusteringKey().isEmpty()
            && groups.stream()
                .map(term -> term instanceof Term.Column column ? column.name() : term)
                .toList()
                .equals(table.schema().partitionKey());
    if (idle) {
      rewriter.replace(requireNonNull(select.groupClause()), "");
    }
    return idle;
  }

  /** The server would refuse this too, but for the key that is added to it. */
  private void requireWholeKeyIfDistinct(Command.Select select) {
    if (select.distinct()
        && !select.selectors().isEmpty()
        && !table.schema().partitionKey().stream().allMatch(UsedColumns.selectedBy(select))
        && !SelectClauses.of(rewriter, table, select).listsPartitions()) {
      throw new Refusal(
          "SELECT DISTINCT on " + table.cql() + " must select all the partition key columns");
    }
  }

  /**
   * The markers that name the one partition of a statement, if markers do. Fetching those columns
   * would slow every point read.
   */
  private Map<CqlIdentifier, Term> givenPartitionKey(Command.Select select) {
    List<CqlIdentifier> key = table.schema().partitionKey();
    Map<CqlIdentifier, Term> given = new HashMap<>();
    for (Relation relation : select.where()) {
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
  private void selectKey(Command.Select select, Set<CqlIdentifier> given, List<KeyColumn> key) {
    StringBuilder hidden = new StringBuilder();
    for (KeyColumn column : key) {
      CqlIdentifier name = column.name();
      boolean selected =
          select.selectors().stream().noneMatch(each -> name.equals(each.alias()))
              && select.selectors().stream()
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
    int end = select.selectors().get(select.selectors().size() - 1).span().end();
    rewriter.replace(new Span(end, end), hidden.toString());
  }

  /** Cassandra sorts the rows of several partitions, or finds nearest ones, only in one page. */
  private boolean cannotBePaged(Command.Select select) {
    boolean severalPartitions =
        select.where().stream()
            .anyMatch(
                relation ->
                    relation.operator() == Relation.Operator.IN
                        && relation.left() instanceof Term.Column column
                        && table.schema().partitionKey().contains(column.name()));
    return select.orderBy().stream().anyMatch(ordering -> severalPartitions || ordering.nearest());
  }

  private boolean isUserAggregate(Term.Call call) {
    return schema.hasAggregate(
        call.keyspace() != null ? call.keyspace() : table.keyspace(), call.name());
  }

  private ResultCells output(Command.Select select) {
    Map<CqlIdentifier, Optional<CellPlacement>> named = new HashMap<>();

    for (Command.Selector selector : select.selectors()) {

      CqlIdentifier name = selector.alias();
      Optional<CellPlacement> field = Optional.empty();
      if (selector.term() instanceof Term.Column column) {
        name = name != null ? name : column.name();
        field = cellOf(column).map(CellPlacement.Cell::new);
      } else if (selector.term() instanceof Term.Call call && isJsonOfCell(call)) {
        ProtectedColumn column = table.encryptedIn(call).get(0);
        name = name != null ? name : resultName(call, column);
        field = Optional.of(new CellPlacement.JsonCell(column));
        rewriter.replace(
            selector.span(), CqlNames.cql(column.name()) + " AS " + CqlNames.cql(name));
      } else {
        requireBlind(selector.term());
      }
      if (name != null && ResultCells.isHidden(name)) {
        throw new Refusal(
            "The name " + CqlNames.cql(name) + " is reserved. Give the result another alias");
      }
      Optional<CellPlacement> earlier = name == null ? null : named.put(name, field);
      if (earlier != null && (select.json() || !earlier.equals(field))) {
        throw new Refusal(
            "Two results of a SELECT on " + table.cql() + " have one name. Give one an alias");
      }
    }
    Map<CqlIdentifier, CellPlacement> cells = new HashMap<>();
    named.forEach((name, field) -> field.ifPresent(cell -> cells.put(name, cell)));
    Map<CqlIdentifier, Term> given = givenPartitionKey(select);
    selectKey(
        select,
        given.keySet(),
        cells.values().stream()
            .map(CellPlacement::key)
            .max(Comparator.comparingInt(List::size))
            .orElse(List.of()));
    return new ResultCells(Map.copyOf(cells), false, PageLimit.NONE, given);
  }

  private Optional<ProtectedColumn> cellOf(Term term) {
    return term instanceof Term.Column column
        ? Optional.ofNullable(table.encrypted().get(column.name()))
        : Optional.empty();
  }

  private boolean isJsonOfCell(Term.Call call) {
    return call.nativeName().equals("tojson")
        && call.children().size() == 1
        && cellOf(call.children().get(0)).isPresent();
  }

  private static CqlIdentifier resultName(Term.Call call, ProtectedColumn column) {
    return CqlIdentifier.fromInternal(
        "system." + call.name().asInternal() + "(" + column.name().asInternal() + ")");
  }

  /** Refuses a selector whose result would depend on a cell's bytes. */
  private void requireBlind(Term term) {
    List<Term> children = term.children();
    if (term instanceof Term.Call call && BLIND_FUNCTIONS.contains(call.nativeName())) {
      boolean onlyColumns = children.stream().allMatch(Term.Column.class::isInstance);
      if (onlyColumns) {
        return;
      } else if (call.nativeName().equals("token") && table.hasEncryptedPartitionKey()) {
        throw new Refusal(
            "The partition key of "
                + table.cql()
                + " is encrypted, so select token() of its columns only");
      }
    }
    ProtectedColumn column = cellOf(term).orElse(null);
    if (column != null) {
      throw new Refusal(
          column,
          "so the server cannot compute with it or select a part of it. Select the whole column"
              + " and compute in the application");
    }
    children.forEach(this::requireBlind);
  }
}
