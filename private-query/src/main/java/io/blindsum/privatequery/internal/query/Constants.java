package io.blindsum.privatequery.internal.query;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.ColumnKind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Period;
import java.util.Locale;
import java.util.Objects;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import org.jspecify.annotations.Nullable;

/** Evaluates the constant side of a comparison, on the analyst's machine. */
final class Constants {
  private static final int MOST_SCALE = 1000;

  /** What an expression that is no constant evaluates to. No column can be compared with it. */
  private static final Object OTHER = new Object();

  private Constants() {}

  /** Returns a constant in the units of a column's codes, or null for NULL. */
  @SuppressWarnings("UnusedException") // The JDK's exceptions quote the constant.
  static @Nullable BigDecimal codeOf(Expression expression, ColumnInfo column) {
    try {
      Object value = evaluate(expression);
      if (value == null) {
        return null;
      } else if (column.kind() == ColumnKind.NUMBER && value instanceof BigDecimal number) {
        return number.scaleByPowerOfTen(column.scale());
      } else if (column.kind() == ColumnKind.TEXT && value instanceof String text) {
        return BigDecimal.valueOf(column.codeOf(text));
      } else if (column.kind() == ColumnKind.DATE && value instanceof String text) {
        return BigDecimal.valueOf(LocalDate.parse(text).toEpochDay());
      } else if (column.kind() == ColumnKind.DATE && value instanceof LocalDate date) {
        return BigDecimal.valueOf(date.toEpochDay());
      } else if (column.kind() == ColumnKind.BOOLEAN && value instanceof Boolean truth) {
        return truth ? BigDecimal.ONE : BigDecimal.ZERO;
      }
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw mismatch(column);
    }
    throw mismatch(column);
  }

  /** Returns a number's exact value, or null if the expression is not a number of a sane size. */
  static @Nullable BigDecimal literal(Expression expression) {
    if (!(expression instanceof LongValue || expression instanceof DoubleValue)) {
      return null;
    }
    try {
      BigDecimal number = new BigDecimal(expression.toString());
      return Math.abs((long) number.scale()) <= MOST_SCALE ? number : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static @Nullable Object evaluate(Expression parenthesised) {
    Expression expression = SqlText.withoutParentheses(parenthesised);
    if (expression instanceof NullValue) {
      return null;
    } else if (expression instanceof BooleanValue truth) {
      return truth.getValue();
    } else if (expression instanceof StringValue text && text.toString().startsWith("'")) {
      return text.getValue().replace("''", "'");
    } else if (expression instanceof DateTimeLiteralExpression date
        && date.getType() == DateTimeLiteralExpression.DateTime.DATE) {
      return LocalDate.parse(date.getValue().replace("'", ""));
    } else if (expression instanceof CastExpression cast
        && cast.isDate()
        && cast.getFormat() == null) {
      return evaluate(cast.getLeftExpression()) instanceof String text
          ? LocalDate.parse(text)
          : OTHER;
    } else if (expression instanceof IntervalExpression interval) {
      return period(interval);
    } else if (expression instanceof SignedExpression signed && signed.getSign() != '~') {
      return evaluate(signed.getExpression()) instanceof BigDecimal number
          ? (signed.getSign() == '-' ? number.negate() : number)
          : OTHER;
    } else if (expression instanceof Addition
        || expression instanceof Subtraction
        || expression instanceof Multiplication) {
      return calculate((BinaryExpression) expression);
    }
    return Objects.requireNonNullElse(literal(expression), OTHER);
  }

  private static @Nullable Object calculate(BinaryExpression operation) {
    Object left = evaluate(operation.getLeftExpression());
    Object right = evaluate(operation.getRightExpression());
    boolean adds = operation instanceof Addition;
    if (OTHER.equals(left) || OTHER.equals(right)) {
      return OTHER;
    } else if (left == null || right == null) {
      return null;
    } else if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
      if (operation instanceof Multiplication) {
        return first.multiply(second);
      }
      return adds ? first.add(second) : first.subtract(second);
    } else if (left instanceof LocalDate date
        && right instanceof Period period
        && !(operation instanceof Multiplication)) {
      return adds ? date.plus(period) : date.minus(period);
    }
    return OTHER;
  }

  private static Object period(IntervalExpression interval) {
    String[] words =
        interval.toString().replace("'", "").toLowerCase(Locale.ROOT).split("\\s+", -1);
    if (words.length != 3) {
      return OTHER;
    }
    int amount = Integer.parseInt(words[1]);
    return switch (words[2]) {
      case "day", "days" -> Period.ofDays(amount);
      case "month", "months" -> Period.ofMonths(amount);
      case "year", "years" -> Period.ofYears(amount);
      default -> OTHER;
    };
  }

  private static BlindsumException mismatch(ColumnInfo column) {
    String constant =
        switch (column.kind()) {
          case NUMBER -> "a constant number";
          case DATE -> "a constant date, written DATE 'yyyy-mm-dd'";
          case TEXT -> "a constant string in single quotes";
          case BOOLEAN -> "TRUE or FALSE";
        };
    return new BlindsumException("Compare column " + column.name() + " with " + constant + ".");
  }
}
