package io.blindsum.privatequery.internal.query;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.ColumnKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;

/** Splits a WHERE clause into its public {@link Filter} and its secret cuts. Not thread-safe. */
final class WhereBinder {
  private static final Map<String, IntPredicate> OPERATORS =
      Map.of(
          "=", sign -> sign == 0,
          "<>", sign -> sign != 0,
          "!=", sign -> sign != 0,
          "<", sign -> sign < 0,
          "<=", sign -> sign <= 0,
          ">", sign -> sign > 0,
          ">=", sign -> sign >= 0);

  private final ColumnResolver names;
  private final List<SecretThreshold> cuts = new ArrayList<>();

  WhereBinder(ColumnResolver names) {
    this.names = names;
  }

  /** The cuts of the leaves bound so far. */
  List<SecretThreshold> cuts() {
    return List.copyOf(cuts);
  }

  /** Returns the filter that holds where the condition is TRUE or, if negated, FALSE. */
  Filter bind(Expression parenthesised, boolean negated) {
    Expression condition = SqlText.withoutParentheses(parenthesised);
    if (condition instanceof NotExpression not) {
      return bind(not.getExpression(), !negated);
    } else if (condition instanceof AndExpression || condition instanceof OrExpression) {
      BinaryExpression both = (BinaryExpression) condition;
      return Filter.join(
          (condition instanceof AndExpression) != negated,
          List.of(
              bind(both.getLeftExpression(), negated), bind(both.getRightExpression(), negated)));
    } else if (condition instanceof ComparisonOperator comparison) {
      return comparison(comparison, negated);
    } else if (condition instanceof Between between && !between.isUsingSymmetric()) {
      return between(between, negated != between.isNot());
    } else if (condition instanceof InExpression in
        && in.getRightExpression() instanceof ParenthesedExpressionList<?> list
        && !list.isEmpty()) {
      return anyOf(column(in.getLeftExpression()), list, negated != in.isNot());
    } else if (condition instanceof IsNullExpression test) {
      int column = column(test.getLeftExpression());
      boolean isNull = negated == (test.isNot() || test.isUseNotNull());
      return leaf(
          column,
          Filter.Form.NULLNESS,
          SecretThreshold.ofNullness(names.table().column(column), isNull));
    } else if (condition instanceof Column) {
      return compare(column(condition), sign -> sign == 0, negated, new BooleanValue(true));
    }
    throw unsupported();
  }

  private Filter comparison(ComparisonOperator comparison, boolean negated) {
    IntPredicate operator = OPERATORS.get(comparison.getStringExpression());
    if (operator == null
        || comparison.getOldOracleJoinSyntax() != ComparisonOperator.NO_ORACLE_JOIN
        || comparison.getOraclePriorPosition() != ComparisonOperator.NO_ORACLE_PRIOR) {
      throw unsupported();
    }
    Expression left = comparison.getLeftExpression();
    Expression right = comparison.getRightExpression();
    return names.find(left) != ColumnResolver.NONE
        ? compare(column(left), operator, negated, right)
        : compare(column(right), sign -> operator.test(-sign), negated, left);
  }

  private Filter between(Between between, boolean negated) {
    int column = column(between.getLeftExpression());
    return Filter.join(
        !negated,
        List.of(
            compare(column, sign -> sign >= 0, negated, between.getBetweenExpressionStart()),
            compare(column, sign -> sign <= 0, negated, between.getBetweenExpressionEnd())));
  }

  private Filter anyOf(int column, List<? extends Expression> constants, boolean negated) {
    List<Filter> parts = new ArrayList<>();
    for (Expression constant : constants) {
      parts.add(compare(column, sign -> sign == 0, negated, constant));
    }
    return Filter.join(negated, parts);
  }

  private Filter compare(int column, IntPredicate written, boolean negated, Expression constant) {
    IntPredicate operator = negated ? written.negate() : written;
    ColumnInfo info = names.table().column(column);
    if (info.kind() == ColumnKind.TEXT && operator.test(-1) != operator.test(1)) {
      throw new BlindsumException(
          "Column " + info.name() + " holds text, which can be compared only by =, <> and IN.");
    }
    boolean equality = !operator.test(-1) && !operator.test(1);
    return leaf(
        column,
        equality ? Filter.Form.EQUAL : Filter.Form.UNEQUAL,
        SecretThreshold.of(info, operator, Constants.codeOf(constant, info)));
  }

  private Filter leaf(int column, Filter.Form form, SecretThreshold cut) {
    cuts.add(cut);
    return new Filter.Leaf(column, form, cuts.size() - 1);
  }

  /** An unknown name is not repeated, as it may be a constant that lacks its quotes. */
  private int column(Expression expression) {
    int column = names.find(expression);
    if (column == ColumnResolver.NONE) {
      throw names.unknown("Each comparison in WHERE needs one column, on its own on one side");
    }
    return column;
  }

  private static BlindsumException unsupported() {
    return new BlindsumException(
        "WHERE takes =, <>, <, <=, >, >=, BETWEEN, IN with a list, IS NULL, AND, OR and NOT.");
  }
}
