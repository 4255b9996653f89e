package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.AggregateSelect;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.plan.Expression;
import io.blindsum.internal.plan.Expression.Scope;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.TypedValue;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plan together with the types that the server reported for its shape. Immutable. */
final class TypedPlan {

  private static final Literals.Markers UNBOUND = (marker, type) -> null;

  final AggregateSelect plan;
  final List<DataType> inputTypes = new ArrayList<>();
  final List<DataType> argumentTypes = new ArrayList<>();
  private final List<DataType> keyTypes = new ArrayList<>();
  private final List<ResultColumn> columns = new ArrayList<>();

  /**
   * Works out every type and name, by evaluating the plan over no rows.
   *
   * @param shape the result columns of the plan's template
   * @throws io.blindsum.internal.plan.Refusal if an expression does not fit its operands' types
   */
  TypedPlan(AggregateSelect plan, List<ResultColumn> shape) {
    this.plan = plan;
    int next = 1;
    while (keyTypes.size() < plan.clauses().keys().size()) {
      keyTypes.add(shape.get(next++).type());
    }
    List<String> inputNames = new ArrayList<>();
    for (AggregateSelect.Input input : plan.inputs()) {
      ResultColumn definition = shape.get(next++);
      ProtectedColumn column = input.column();
      inputTypes.add(column == null ? definition.type() : column.type());
      inputNames.add(definition.name().asInternal());
    }
    Scope row = nulls(inputTypes);
    List<String> names = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    for (AggregateTerm aggregate : plan.aggregates()) {
      DataType type = aggregate.argument().evaluate(row).type();
      argumentTypes.add(type);
      types.add(Fold.of(aggregate, type).result().type());
      names.add(nameOf(aggregate, aggregate.argument().name(row, inputNames)));
    }
    Scope group = nulls(types);
    for (AggregateSelect.Selection result : plan.results()) {
      Expression expression = result.expression();
      CqlIdentifier alias = result.alias();
      columns.add(
          plan.table()
              .resultColumn(
                  alias != null ? alias : CqlIdentifier.fromInternal(expression.name(group, names)),
                  expression.evaluate(group).type()));
    }
  }

  /** The columns that the application sees. */
  List<ResultColumn> columns() {
    return plan.clauses().select().json()
        ? List.of(plan.table().jsonColumn())
        : Collections.unmodifiableList(columns);
  }

  Group newGroup(List<@Nullable ByteBuffer> key) {
    Fold[] folds = new Fold[argumentTypes.size()];
    for (int i = 0; i < folds.length; i++) {
      folds[i] = Fold.of(plan.aggregates().get(i), argumentTypes.get(i));
    }
    return new Group(key, folds, keyOrder());
  }

  /** The application's row for a finished group. */
  ByteRow row(Group group, Literals.Markers markers) {
    Scope scope = new Scope(group.results(), markers);
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    plan.results().forEach(result -> values.add(result.expression().evaluate(scope).bytes()));
    return plan.clauses().select().json()
        ? new ByteRow(Json.row(columns, values))
        : ByteRow.copyOf(values);
  }

  /** Whether there are groups, and each keeps a value that may have any length. */
  boolean groupsMayBeLarge() {
    return !keyTypes.isEmpty()
        && IntStream.range(0, argumentTypes.size())
            .anyMatch(
                i ->
                    Fold.of(plan.aggregates().get(i), argumentTypes.get(i)) instanceof Fold.Pick
                        && !isKey(plan.aggregates().get(i))
                        && !CqlTypes.isNumeric(argumentTypes.get(i)));
  }

  private boolean isKey(AggregateTerm aggregate) {
    return aggregate.source() instanceof AggregateTerm.PlainInput plain
        && plan.clauses().keys().contains(plan.inputs().get(plain.input()).text());
  }

  /** How many of a key's values stand for its partition. */
  int partitionPart() {
    return plan.clauses().partitionKey().size() + (plan.clauses().listsPartitions() ? 0 : 1);
  }

  /** The order in which the server returns groups. */
  Comparator<List<@Nullable ByteBuffer>> keyOrder() {
    int partitionPart = partitionPart();
    return (left, right) -> {
      for (int i = 0; i < keyTypes.size(); i++) {
        ByteBuffer a = left.get(i);
        ByteBuffer b = right.get(i);
        if (a == null || b == null) {
          // A partition that has only static columns.
          return Boolean.compare(a != null, b != null);
        }
        int order = Values.compare(keyTypes.get(i), a, b);
        if (order != 0) {
          return i >= partitionPart && plan.clauses().descends(i - partitionPart) ? -order : order;
        }
      }
      return 0;
    };
  }

  private static Scope nulls(List<DataType> types) {
    return new Scope(types.stream().map(t -> new TypedValue(t, null)).toList(), UNBOUND);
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
