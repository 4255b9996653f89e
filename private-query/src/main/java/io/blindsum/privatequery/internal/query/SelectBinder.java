package io.blindsum.privatequery.internal.query;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.ColumnKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Turns a SELECT into the sums to ask for, and the way to make rows of them. Not thread-safe. */
final class SelectBinder {
  private static final Set<String> AGGREGATES = Set.of("count", "sum", "avg");

  private final PlainSelect select;
  private final ColumnResolver names;
  private final List<String> labels = new ArrayList<>();
  private final List<OutputValue> outputs = new ArrayList<>();
  private final List<Integer> groupBy = new ArrayList<>();
  private final List<Formula> measures = new ArrayList<>();

  SelectBinder(PlainSelect select, ColumnResolver names) {
    this.select = select;
    this.names = names;
  }

  AnalystQuery bind() {
    if (select.getGroupBy() != null) {
      for (Object expression : select.getGroupBy().getGroupByExpressionList()) {
        addGroupColumn((Expression) expression);
      }
      measure(Formula.ONE);
    }
    for (SelectItem<?> item : select.getSelectItems()) {
      outputs.add(output(item.getExpression()));
      labels.add(label(item));
    }
    List<AnalystQuery.SortKey> order = new ArrayList<>();
    if (select.getOrderByElements() != null) {
      select.getOrderByElements().forEach(element -> order.add(ordering(element)));
    }
    for (int position = 0; position < groupBy.size(); position++) {
      order.add(new AnalystQuery.SortKey(key(position), false, false));
    }
    WhereBinder where = new WhereBinder(names);
    Filter filter =
        select.getWhere() == null ? Filter.EVERYTHING : where.bind(select.getWhere(), false);
    if (measures.size() > ShapeCodec.MOST_MEASURES) {
      throw new BlindsumException(
          "The query needs more than " + ShapeCodec.MOST_MEASURES + " different sums and counts.");
    }
    QueryShape shape = new QueryShape(filter, List.copyOf(groupBy), List.copyOf(measures));
    return new AnalystQuery(shape, where.cuts(), labels, outputs, order, limit());
  }

  private void addGroupColumn(Expression expression) {
    int column = names.find(expression);
    for (int index = 0;
        index < select.getSelectItems().size() && column == ColumnResolver.NONE;
        index++) {
      if (refersTo(expression, index)) {
        column = names.find(select.getSelectItem(index).getExpression());
      }
    }
    if (column == ColumnResolver.NONE) {
      throw names.unknown("GROUP BY takes only columns");
    }
    ColumnInfo info = names.table().column(column);
    if (info.kind() == ColumnKind.TEXT && !info.hasDictionary()) {
      throw new BlindsumException("Column " + info.name() + " has too much text to group by.");
    }
    if (!groupBy.contains(column)) {
      groupBy.add(column);
    }
  }

  /** Whether the expression is the position or the alias of a selected item. */
  private boolean refersTo(Expression expression, int index) {
    String alias = select.getSelectItem(index).getAliasName();
    return expression instanceof Column
        ? alias != null
            && SqlText.identifier(alias).equals(SqlText.identifier(expression.toString()))
        : expression.toString().equals(Integer.toString(index + 1));
  }

  private AnalystQuery.SortKey ordering(OrderByElement element) {
    OutputValue output =
        IntStream.range(0, outputs.size())
            .filter(index -> refersTo(element.getExpression(), index))
            .mapToObj(outputs::get)
            .findFirst()
            .orElseGet(() -> output(element.getExpression()));
    boolean nullsFirst =
        element.getNullOrdering() == null
            ? !element.isAsc()
            : element.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST;
    return new AnalystQuery.SortKey(output, !element.isAsc(), nullsFirst);
  }

  private long limit() {
    if (select.getLimit() == null) {
      return Long.MAX_VALUE;
    } else if (select.getLimit().getRowCount() instanceof LongValue count
        && count.getBigIntegerValue().signum() >= 0) {
      return count.getBigIntegerValue().min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
    }
    throw new BlindsumException("LIMIT takes a whole number.");
  }

  private OutputValue output(Expression parenthesised) {
    Expression expression = SqlText.withoutParentheses(parenthesised);
    if (expression instanceof net.sf.jsqlparser.expression.Function call
        && call.getParameters() != null
        && call.getParameters().size() == 1) {
      String function = call.getName().toLowerCase(Locale.ROOT);
      Expression argument = call.getParameters().get(0);
      // Anything more, such as DISTINCT, shows in the call's text.
      if (AGGREGATES.contains(function)
          && call.toString().equals(call.getName() + "(" + argument + ")")) {
        return aggregate(function, argument);
      }
    }
    int position = groupBy.indexOf(names.find(expression));
    if (position < 0) {
      throw new BlindsumException(
          "SELECT and ORDER BY take only GROUP BY columns, and COUNT, SUM or AVG with no DISTINCT.");
    }
    return key(position);
  }

  private OutputValue key(int position) {
    return new OutputValue.KeyValue(position, names.table().column(groupBy.get(position)));
  }

  private OutputValue aggregate(String function, Expression argument) {
    SortedSet<Integer> columns = new TreeSet<>();
    if (function.equals("count")) {
      if (names.find(argument) != ColumnResolver.NONE) {
        columns.add(names.find(argument));
      } else if (!argument.toString().equals("*")) {
        formula(argument, columns);
      }
      return new OutputValue.CountValue(count(columns));
    }
    Formula formula = formula(argument, columns);
    int scale = formula.bound(names.table()).scale();
    return new OutputValue.SumValue(
        measure(formula), count(columns), scale, function.equals("avg"));
  }

  /** Returns the measure that counts the rows in which none of the columns is null. */
  private int count(SortedSet<Integer> columns) {
    return measure(
        columns.stream()
            .filter(column -> names.table().column(column).nullable())
            .<Formula>map(Formula.Present::new)
            .reduce(
                (left, right) ->
                    new Formula.Calculation(Formula.ArithmeticOperator.MULTIPLY, left, right))
            .orElse(Formula.ONE));
  }

  private int measure(Formula formula) {
    if (!measures.contains(formula)) {
      measures.add(formula);
    }
    return measures.indexOf(formula);
  }

  /** Binds a formula, and adds the columns that it reads to {@code columns}. */
  private Formula formula(Expression parenthesised, Set<Integer> columns) {
    Expression expression = SqlText.withoutParentheses(parenthesised);
    if (expression instanceof Column) {
      int column = names.find(expression);
      if (column == ColumnResolver.NONE) {
        throw names.unknown("There is no column " + expression);
      } else if (names.table().column(column).kind() != ColumnKind.NUMBER) {
        throw new BlindsumException("Column " + expression + " does not hold numbers.");
      }
      columns.add(column);
      return new Formula.ColumnValue(column);
    } else if (expression instanceof SignedExpression signed && signed.getSign() != '~') {
      Formula sign = new Formula.Literal(BigDecimal.valueOf(signed.getSign() == '-' ? -1 : 1));
      return new Formula.Calculation(
          Formula.ArithmeticOperator.MULTIPLY, sign, formula(signed.getExpression(), columns));
    } else if (expression instanceof Addition sum) {
      return operation(Formula.ArithmeticOperator.ADD, sum, columns);
    } else if (expression instanceof Subtraction difference) {
      return operation(Formula.ArithmeticOperator.SUBTRACT, difference, columns);
    } else if (expression instanceof Multiplication product) {
      return operation(Formula.ArithmeticOperator.MULTIPLY, product, columns);
    }
    BigDecimal number = Constants.literal(expression);
    if (number != null) {
      number = number.setScale(Math.max(0, number.scale()));
      if (Math.max(number.scale(), number.precision()) <= Formula.Literal.MOST_DIGITS) {
        return new Formula.Literal(number);
      }
    }
    throw new BlindsumException(
        "A formula takes only columns, numbers of up to 38 digits, +, - and *.");
  }

  private Formula operation(
      Formula.ArithmeticOperator operator, BinaryExpression operands, Set<Integer> columns) {
    return new Formula.Calculation(
        operator,
        formula(operands.getLeftExpression(), columns),
        formula(operands.getRightExpression(), columns));
  }

  private static String label(SelectItem<?> item) {
    if (item.getAlias() != null) {
      return SqlText.identifier(item.getAliasName());
    }
    return item.getExpression() instanceof Column column
        ? SqlText.identifier(column.getColumnName())
        : item.getExpression().toString().toLowerCase(Locale.ROOT);
  }
}
