package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.expression.Expression;
import io.blindsum.internal.expression.ExpressionCompiler;
import io.blindsum.internal.expression.SelectorFormula;
import io.blindsum.internal.expression.SelectorValues;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.RowInput;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.plan.Selection;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Literals;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the client makes of a statement's rows, given the types that the server reported for their
 * inputs. It is thread-safe once all formulas have been compiled.
 */
final class TypedRows {
  final SelectClauses clauses;
  final List<RowInput> inputs;

  /** An expression for each input. */
  final List<Expression> slots = new ArrayList<>();

  private final SelectorValues values = new SelectorValues();
  private final List<ResultColumn> columns = new ArrayList<>();
  private final List<Expression> results = new ArrayList<>();

  /** Takes the server's columns for the inputs. */
  TypedRows(SelectClauses clauses, List<RowInput> inputs, List<ResultColumn> stored) {
    this.clauses = clauses;
    this.inputs = inputs;
    for (int i = 0; i < inputs.size(); i++) {
      ProtectedColumn column = inputs.get(i).column();
      slots.add(
          Expression.ofSlot(
              i,
              column == null ? stored.get(i).type() : column.type(),
              stored.get(i).name().asInternal()));
    }
  }

  /**
   * Compiles a formula over some slots.
   *
   * @throws Refusal if it does not fit its operands' types
   */
  Expression compile(SelectorFormula formula, List<Expression> over) {
    try {
      return new ExpressionCompiler(formula, over, values).compile();
    } catch (InvalidValueException e) {
      throw new Refusal("Invalid " + labelOf(formula) + ": " + e.getMessage());
    }
  }

  /** Compiles the columns of the result over some slots. */
  void select(List<Selection> selections, List<Expression> over) {
    for (Selection selection : selections) {
      Expression result = compile(selection.formula(), over);
      String label = labelOf(selection.formula());
      results.add(
          new Expression(
              result.type(),
              result.name(),
              scope -> {
                try {
                  return result.evaluate(scope);
                } catch (BlindsumException e) {
                  throw new InvalidResultException("In the " + label + ", " + e.getMessage());
                }
              }));
      CqlIdentifier alias = selection.alias();
      columns.add(
          clauses
              .table()
              .resultColumn(
                  alias != null ? alias : CqlIdentifier.fromInternal(result.name()),
                  result.type()));
    }
  }

  /** The columns that the application sees. */
  List<ResultColumn> columns() {
    return clauses.select().json()
        ? List.of(clauses.table().jsonColumn())
        : Collections.unmodifiableList(columns);
  }

  /** The bind markers in the formulas, by index. */
  Map<Integer, ResultColumn> variables() {
    Map<Integer, ResultColumn> variables = new HashMap<>();
    values
        .markers()
        .forEach(
            each ->
                variables.put(
                    each.marker().index(), clauses.table().resultColumn(each.name(), each.type())));
    return variables;
  }

  /**
   * Evaluates all that the client keeps of one run's values, and refuses those that are invalid.
   */
  BoundRows bind(Literals.Markers markers) {
    List<BoundTest> tests =
        clauses.filters().stream().map(filter -> BoundTest.ofFilter(filter, markers)).toList();
    try {
      return new BoundRows(this, values.evaluate(markers), tests);
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue("a selector on " + clauses.table().label(), e);
    }
  }

  /** The application's row for the values of the slots that {@link #select} was given. */
  ByteRow row(Expression.Scope scope) {
    ByteRow row = new ByteRow(new ByteBuffer[results.size()]);
    for (int i = 0; i < row.size(); i++) {
      ByteBuffer value = results.get(i).evaluate(scope);
      // A constant serves many rows, and the application may move a buffer's position.
      row.set(i, value == null ? null : value.duplicate());
    }
    return clauses.select().json() ? new ByteRow(Json.row(columns, row.asList())) : row;
  }

  private String labelOf(SelectorFormula formula) {
    List<ProtectedColumn> named = clauses.table().encryptedIn(formula.term());
    return "selector on " + (named.isEmpty() ? clauses.table().label() : named.get(0).label());
  }
}
