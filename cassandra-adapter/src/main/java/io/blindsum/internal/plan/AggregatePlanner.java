package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.AggregateSelect.Input;
import io.blindsum.internal.plan.AggregateTerm.AggregateKind;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.NumberType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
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

  /** Functions of a cell that do not look at its value. */
  private static final Set<String> BLIND = Set.of("writetime", "maxwritetime", "ttl", "token");

  private final Rewriter rewriter;
  private final ProtectedTable table;
  private final Predicate<Term.Call> isUserAggregate;
  private final ExpressionReader reader;
  private final List<Input> inputs = new ArrayList<>();
  private final List<Template> scalarCalls = new ArrayList<>();
  private final List<AggregateTerm> aggregates = new ArrayList<>();

  /**
   * Starts a plan.
   *
   * @param rewriter with the values in the WHERE clause already sealed
   * @param isUserAggregate whether a call may be of a user-defined aggregate
   */
  AggregatePlanner(Rewriter rewriter, ProtectedTable table, Predicate<Term.Call> isUserAggregate) {
    this.rewriter = rewriter;
    this.table = table;
    this.isUserAggregate = isUserAggregate;
    this.reader = new ExpressionReader(rewriter, table);
  }

  /**
   * Whether a statement needs this planner: it aggregates and reads a cell's value, or it only
   * counts, which Cassandra could not finish on a large table.
   */
  boolean accepts(Command.Select select) {
    List<Term> terms = select.selectors().stream().map(Command.Selector::term).toList();
    if (terms.stream().noneMatch(this::hasNativeAggregate)) {
      return false;
    }
    return terms.stream().anyMatch(this::isSecret)
        || (select.groupBy().isEmpty()
            && terms.stream().allMatch(t -> kindOf(t) == AggregateKind.COUNT));
  }

  AggregateSelect plan(Command.Select select) {
    List<AggregateSelect.Selection> results = new ArrayList<>();
    for (Command.Selector selector : select.selectors()) {
      Term term = selector.term();
      term.find(Term.Column.class).forEach(column -> table.column(column.name()));
      results.add(new AggregateSelect.Selection(selector.alias(), result(term)));
    }
    return new AggregateSelect(
        SelectClauses.of(rewriter, table, select),
        List.copyOf(inputs),
        List.copyOf(aggregates),
        List.copyOf(results));
  }

  /**
   * A statement that is prepared and never run. The server checks its clauses, and reports the
   * types of the bind markers, the group's key and the inputs, which follow one {@code count(*)}.
   */
  Template shape(AggregateSelect plan) {
    Command.Select select = plan.clauses().select();
    SplitStatement query =
        new SplitStatement(Map.of()).add(plan.clauses().selectWord()).add("count(*)");
    plan.clauses().keys().forEach(key -> query.add(", ").add(key));
    plan.inputs().forEach(input -> query.add(", ").add(input.text()));
    // The server rejects these if one is an aggregate that the driver has not heard of yet, which
    // would turn a query for rows into a query for one row.
    scalarCalls.forEach(call -> query.add(", count(").add(call).add(")"));
    Span rest = new Span(select.table().span().start(), rewriter.source().span().end());
    return query.add(" FROM ").add(rewriter.template().add(rest).build()).template();
  }

  private Expression result(Term term) {
    boolean wholeOnServer = !isSecret(term) && !hasNativeAggregate(term) && hasColumn(term);
    return wholeOnServer ? perGroup(term) : reader.read(term, this::perGroup);
  }

  private Expression perGroup(Term term) {
    AggregateKind kind = kindOf(term);
    if (kind == null) {
      boolean opaque = hasAggregate(term) && !isSecret(term);
      return add(
          opaque ? AggregateKind.OPAQUE : AggregateKind.FIRST, term, input(term), sourceOf(term));
    } else if (!(term instanceof Term.Call call) || countsRows(call)) {
      Expression row = new Expression.FixedValue(NumberType.INT.datum(1), "*");
      return add(AggregateKind.COUNT, term, row, new AggregateTerm.RowCount());
    } else if (call.children().size() != 1 || hasAggregate(call.children().get(0))) {
      throw new Refusal(label(kind, term) + " takes one argument, with no aggregate in it");
    } else {
      Term argument = call.children().get(0);
      Expression row = isSecret(argument) ? reader.read(argument, this::input) : input(argument);
      return add(kind, term, row, sourceOf(argument, kind));
    }
  }

  private Expression add(
      AggregateKind kind, Term term, Expression argument, AggregateTerm.Source source) {
    AggregateTerm aggregate = new AggregateTerm(kind, argument, source, label(kind, term));
    if (aggregate.isTotal() && source instanceof AggregateTerm.EncryptedInput cells) {
      DataType type = cells.column().type();
      if (!CqlTypes.isNumeric(type) && !CqlTypes.isFloatVector(type)) {
        throw new Refusal(cells.column(), "and a " + CqlTypes.canonicalName(type) + " has no sum");
      }
    }
    aggregates.add(aggregate);
    return new Expression.Slot(aggregates.size() - 1);
  }

  private AggregateTerm.Source sourceOf(Term argument, AggregateKind kind) {
    Term inner = ExpressionReader.withoutBrackets(argument);
    if (!isSecret(inner) || inner instanceof Term.Column) {
      return sourceOf(isSecret(inner) ? inner : argument);
    }
    boolean widens =
        inner instanceof Term.Cast cast
            && cast.operand() instanceof Term.Column column
            && widens(table.typeOf(column.name()), CqlTypes.parse(cast.type()));
    return widens && kind != AggregateKind.MIN && kind != AggregateKind.MAX
        ? sourceOf(inner.children().get(0))
        : new AggregateTerm.Computed();
  }

  private AggregateTerm.Source sourceOf(Term term) {
    int index = input(term).index();
    ProtectedColumn column = inputs.get(index).column();
    return column == null
        ? new AggregateTerm.PlainInput(index)
        : new AggregateTerm.EncryptedInput(index, column);
  }

  /** Has the server select a term, which must be plain or one whole encrypted column. */
  private Expression.Slot input(Term term) {
    ProtectedColumn column = isSecret(term) ? table.encryptedIn(term).get(0) : null;
    if (column != null && !(term instanceof Term.Column)) {
      throw new Refusal(
          column,
          "and around it the client evaluates only sum, avg, count, min, max, arithmetic, cast, abs,"
              + " round and toJson. Compute the rest in the application");
    }
    for (Term.Call call : term.find(Term.Call.class)) {
      if (call.nativeName().equals("token") && table.hasEncryptedPartitionKey() && !isBlind(call)) {
        throw new Refusal(
            "The partition key of "
                + table.cql()
                + " is encrypted, so select token() of its columns");
      }
    }
    Template text =
        term instanceof Term.Column named
            ? new Template(CqlNames.cql(named.name()), List.of())
            : rewriter.template().add(term.span()).build();
    if (!hasAggregate(term)
        && !term.find(Term.Call.class).isEmpty()
        && !scalarCalls.contains(text)) {
      scalarCalls.add(text);
    }
    List<Integer> key =
        column == null ? List.of() : column.key().stream().map(this::keyInput).toList();
    return new Expression.Slot(indexOf(new Input(text, column, key)));
  }

  /** A column of the key as it is stored, so that an encrypted one is not opened. */
  private int keyInput(KeyColumn column) {
    return indexOf(
        new Input(new Template(CqlNames.cql(column.name()), List.of()), null, List.of()));
  }

  private int indexOf(Input input) {
    if (!inputs.contains(input)) {
      inputs.add(input);
    }
    return inputs.indexOf(input);
  }

  /** Whether a term depends on the value of an encrypted column. */
  private boolean isSecret(Term term) {
    if (term instanceof Term.Column column) {
      return table.encrypted().containsKey(column.name());
    }
    return !isBlind(term) && term.children().stream().anyMatch(this::isSecret);
  }

  private static boolean isBlind(Term term) {
    return term instanceof Term.Call call
        && BLIND.contains(call.nativeName())
        && call.children().stream().allMatch(Term.Column.class::isInstance);
  }

  private static boolean hasColumn(Term term) {
    return !term.find(Term.Column.class).isEmpty();
  }

  private boolean hasNativeAggregate(Term term) {
    return kindOf(term) != null || term.children().stream().anyMatch(this::hasNativeAggregate);
  }

  private boolean hasAggregate(Term term) {
    return hasNativeAggregate(term)
        || term.find(Term.Call.class).stream().anyMatch(isUserAggregate);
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
