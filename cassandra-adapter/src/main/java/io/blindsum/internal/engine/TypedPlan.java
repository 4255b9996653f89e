package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.expression.Expression;
import io.blindsum.internal.expression.SelectorFormula;
import io.blindsum.internal.plan.AggregateSelect;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.value.CqlTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate's plan together with the types that the server reported for its shape. Immutable.
 */
final class TypedPlan {
  private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

  /** What {@code count(*)} counts: something that no row lacks. */
  private static final Expression ANY_ROW = new Expression(DataTypes.BLOB, "*", scope -> NO_BYTES);

  final AggregateSelect plan;
  final TypedRows rows;
  final KeyOrder keyOrder;

  /** What each aggregate folds. */
  final List<Expression> arguments = new ArrayList<>();

  /**
   * Works out every type and name.
   *
   * @param shape the result columns of the plan's template
   * @throws io.blindsum.internal.plan.Refusal if an expression does not fit its operands' types
   */
  TypedPlan(AggregateSelect plan, List<ResultColumn> shape) {
    int firstInput = 1 + plan.clauses().keys().size();
    this.plan = plan;
    this.keyOrder =
        new KeyOrder(
            plan.clauses(), shape.subList(1, firstInput).stream().map(ResultColumn::type).toList());
    this.rows =
        new TypedRows(plan.clauses(), plan.inputs(), shape.subList(firstInput, shape.size()));
    List<Expression> folded = new ArrayList<>();
    for (AggregateTerm aggregate : plan.aggregates()) {
      SelectorFormula formula = aggregate.argument();
      Expression argument = formula == null ? ANY_ROW : rows.compile(formula, rows.slots);
      arguments.add(argument);
      folded.add(
          Expression.ofSlot(
              folded.size(),
              Fold.of(aggregate, argument.type()).result().type(),
              nameOf(aggregate, argument.name())));
    }
    rows.select(plan.results(), folded);
  }

  Group newGroup(List<@Nullable ByteBuffer> key, @Nullable ByteBuffer restart) {
    Fold[] folds = new Fold[arguments.size()];
    for (int i = 0; i < folds.length; i++) {
      folds[i] = Fold.of(plan.aggregates().get(i), arguments.get(i).type());
    }
    return new Group(key, restart, folds, keyOrder);
  }

  /** Whether there are groups, and each keeps a value that may have any length. */
  boolean groupsMayBeLarge() {
    return !keyOrder.types().isEmpty()
        && IntStream.range(0, arguments.size())
            .anyMatch(
                i ->
                    Fold.of(plan.aggregates().get(i), arguments.get(i).type()) instanceof Fold.Pick
                        && !isKey(plan.aggregates().get(i))
                        && !CqlTypes.isNumeric(arguments.get(i).type()));
  }

  private boolean isKey(AggregateTerm aggregate) {
    return aggregate.source() instanceof AggregateTerm.PlainInput plain
        && plan.clauses().keys().contains(plan.inputs().get(plain.input()).text());
  }

  private static String nameOf(AggregateTerm aggregate, String argument) {
    return switch (aggregate.kind()) {
      case FIRST, OPAQUE -> argument;
      default ->
          aggregate.source() instanceof AggregateTerm.RowCount
              ? "count"
              : "system." + aggregate.kind().name().toLowerCase(Locale.ROOT) + "(" + argument + ")";
    };
  }
}
