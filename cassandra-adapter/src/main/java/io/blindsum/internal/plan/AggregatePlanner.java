package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.expression.SelectorFormula;
import io.blindsum.internal.plan.AggregateTerm.AggregateKind;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.NumberType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a SELECT with aggregates apart. A pure function of the statement and the table. */
final class AggregatePlanner {
  private static final Map<String, AggregateKind> NATIVE =
      Map.of(
          "sum",
          AggregateKind.SUM,
          "avg",
          AggregateKind.AVG,
          "count",
          AggregateKind.COUNT,
          "min",
          AggregateKind.MIN,
          "max",
          AggregateKind.MAX);

  private final Rewriter rewriter;
  private final ProtectedTable table;
  private final FormulaReader formulas;
  private final InputPlanner inputs;
  private final SelectClauses clauses;
  private final Set<Integer> scalarCalls = new LinkedHashSet<>();
  private final List<AggregateTerm> aggregates = new ArrayList<>();

  /** Starts a plan, with the inputs of the clauses' filters. */
  AggregatePlanner(
      Rewriter rewriter, FormulaReader formulas, InputPlanner inputs, SelectClauses clauses) {
    this.rewriter = rewriter;
    this.table = clauses.table();
    this.formulas = formulas;
    this.inputs = inputs;
    this.clauses = clauses;
  }

  /**
   * Whether the statement needs this planner: it folds rows that the client filters, it aggregates
   * and reads a cell's value, or it only counts, which Cassandra could not finish on a large table.
   */
  boolean accepts() {
    Command.Select select = clauses.select();
    List<Term> terms = select.selectors().stream().map(Command.Selector::term).toList();
    if (!clauses.filters().isEmpty()) {
      return !select.groupBy().isEmpty() || terms.stream().anyMatch(this::hasAggregate);
    } else if (terms.stream().noneMatch(this::hasNativeAggregate)) {
      return false;
    }
    return terms.stream().anyMatch(this::isSecret)
        || (select.groupBy().isEmpty()
            && terms.stream().allMatch(t -> kindOf(t) == AggregateKind.COUNT));
  }

  Plan plan() {
    if (clauses.hasSeveralPartitions() && !clauses.select().orderBy().isEmpty()) {
      throw new Refusal(
          "The rows of this aggregate on "
              + table.label()
              + " are read in pages, and Cassandra cannot page ORDER BY with IN on the partition key. Drop the ORDER BY, and sort in the application");
    }
    List<Selection> results =
        clauses.selectors().stream()
            .map(selector -> new Selection(selector.alias(), result(selector.term())))
            .toList();
    return new Plan.Aggregate(
        rewriter.rewrite(shape(), ResultCells.CLEAR),
        new AggregateSelect(clauses, inputs.inputs(), List.copyOf(aggregates), results));
  }

  /**
   * A statement that is prepared and never run. The server checks its clauses, and reports the
   * types of the bind markers, the group's key and the inputs, which follow one {@code count(*)}.
   */
  private Template shape() {
    SplitStatement query = new SplitStatement(Map.of()).add(clauses.selectWord()).add("count(*)");
    clauses.keys().forEach(key -> query.add(", ").add(key));
    inputs.inputs().forEach(input -> query.add(", ").add(input.text()));
    // The server rejects these if one is an aggregate that the driver has not heard of yet, which
    // would turn a query for rows into a query for one row.
    scalarCalls.forEach(call -> query.add(", count(").add(inputs.get(call).text()).add(")"));
    return clauses.asWritten(query, rewriter).template();
  }

  private SelectorFormula result(Term term) {
    boolean wholeOnServer = !isSecret(term) && !hasNativeAggregate(term) && hasColumn(term);
    return wholeOnServer
        ? SelectorFormula.ofSlot(term, perGroup(term))
        : formulas.read(
            term,
            this::perGroup,
            (call, column) -> first(AggregateKind.FIRST, call, inputs.cellTime(call, column)));
  }

  /** Adds the aggregate that gives a term for each group, and returns its index. */
  private int perGroup(Term term) {
    AggregateKind kind = kindOf(term);
    if (kind == null) {
      return first(
          hasAggregate(term) ? AggregateKind.OPAQUE : AggregateKind.FIRST, term, input(term));
    } else if (term instanceof Term.CountAll || countsRows((Term.Call) term)) {
      return add(AggregateKind.COUNT, term, null, new AggregateTerm.RowCount());
    } else if (term.children().size() != 1 || hasAggregate(term.children().get(0))) {
      throw new Refusal(label(kind, term) + " takes one argument, with no aggregate in it");
    }
    Term argument = term.children().get(0);
    SelectorFormula row =
        isSecret(argument)
            ? formulas.read(argument, this::input, inputs::cellTime)
            : SelectorFormula.ofSlot(argument, input(argument));
    return add(kind, term, row, sourceOf(argument, kind));
  }

  private int first(AggregateKind kind, Term term, int input) {
    return add(kind, term, SelectorFormula.ofSlot(term, input), sourceOf(input));
  }

  private int add(
      AggregateKind kind,
      Term term,
      @Nullable SelectorFormula argument,
      AggregateTerm.Source source) {
    AggregateTerm aggregate = new AggregateTerm(kind, argument, source, label(kind, term));
    if (aggregate.isTotal() && source instanceof AggregateTerm.EncryptedInput cells) {
      DataType type = cells.column().type();
      if (!CqlTypes.isNumeric(type) && !CqlTypes.isFloatVector(type)) {
        throw new Refusal(cells.column(), "and a " + CqlTypes.canonicalName(type) + " has no sum");
      }
    }
    aggregates.add(aggregate);
    return aggregates.size() - 1;
  }

  private AggregateTerm.Source sourceOf(Term argument, AggregateKind kind) {
    Term inner = withoutBrackets(argument);
    if (!isSecret(inner) || inner instanceof Term.Column) {
      return sourceOf(input(isSecret(inner) ? inner : argument));
    }
    boolean widens =
        inner instanceof Term.Cast cast
            && cast.operand() instanceof Term.Column column
            && widens(table.typeOf(column.name()), CqlTypes.parse(cast.type()));
    return widens && kind != AggregateKind.MIN && kind != AggregateKind.MAX
        ? sourceOf(input(inner.children().get(0)))
        : new AggregateTerm.Computed();
  }

  private AggregateTerm.Source sourceOf(int index) {
    ProtectedColumn column = inputs.get(index).column();
    return column == null
        ? new AggregateTerm.PlainInput(index)
        : new AggregateTerm.EncryptedInput(index, column);
  }

  private int input(Term term) {
    int index = inputs.input(term);
    if (!hasAggregate(term) && !term.find(Term.Call.class).isEmpty()) {
      scalarCalls.add(index);
    }
    return index;
  }

  private boolean isSecret(Term term) {
    return formulas.isSecret(term);
  }

  private static Term withoutBrackets(Term term) {
    return term instanceof Term.Tuple tuple && tuple.children().size() == 1
        ? withoutBrackets(tuple.children().get(0))
        : term;
  }

  private static boolean hasColumn(Term term) {
    return !term.find(Term.Column.class).isEmpty();
  }

  private boolean hasNativeAggregate(Term term) {
    return kindOf(term) != null || term.children().stream().anyMatch(this::hasNativeAggregate);
  }

  private boolean hasAggregate(Term term) {
    return hasNativeAggregate(term)
        || term.find(Term.Call.class).stream().anyMatch(formulas::isUserAggregate);
  }

  private static @Nullable AggregateKind kindOf(Term term) {
    if (term instanceof Term.Call call) {
      return countsRows(call) ? AggregateKind.COUNT : NATIVE.get(call.nativeName());
    }
    return term instanceof Term.CountAll ? AggregateKind.COUNT : null;
  }

  private static boolean countsRows(Term.Call call) {
    List<Term> arguments = call.children();
    return arguments.isEmpty()
        ? call.nativeName().equals("countrows")
        : call.nativeName().equals("count")
            && arguments.size() == 1
            && arguments.get(0) instanceof Term.Constant;
  }

  private static boolean widens(DataType from, DataType to) {
    return CqlTypes.isNumeric(from)
        && CqlTypes.isNumeric(to)
        && NumberType.of(from).widensTo(NumberType.of(to));
  }

  private String label(AggregateKind kind, Term term) {
    String columns =
        term.find(Term.Column.class).stream()
            .map(column -> table.label() + "." + CqlNames.cql(column.name()))
            .distinct()
            .collect(Collectors.joining(", "));
    if (kind == AggregateKind.FIRST) {
      return "the first row's " + (columns.isEmpty() ? "value" : columns);
    }
    String function = term instanceof Term.Call call ? call.name().asInternal() : "count";
    boolean named = term instanceof Term.Call || term instanceof Term.CountAll;
    return "%s(%s)"
        .formatted(named ? function : "an expression of ", columns.isEmpty() ? "*" : columns);
  }
}
