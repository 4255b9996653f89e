package io.blindsum.internal.value;

import ch.obermuhlner.math.big.BigDecimalMath;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.BlindsumException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Cassandra's operators, casts and functions on numbers, for values that it must not see. Results
 * are Cassandra's bit for bit, wrapping included. No exception holds an operand.
 */
public final class CqlArithmetic {
  private static final MathContext PRECISION = new MathContext(10_000);
  private static final int QUOTIENT_DIGITS = 32;
  private static final int MOST_QUOTIENT_SCALE = 1000;

  /** The power of e would have more than 40,000 digits. */
  private static final BigDecimal MOST_EXPONENT = BigDecimal.valueOf(100_000);

  /** Rounding 1e999999999, or adding 1 to it, would first spell out all its zeros. */
  private static final int MOST_SCALE = 10_000;

  private CqlArithmetic() {}

  public static TypedValue apply(char operator, TypedValue left, TypedValue right) {
    NumberType type = NumberType.of(left.type()).with(NumberType.of(right.type()));
    Number a = bounded(left.number());
    Number b = bounded(right.number());
    if (a == null || b == null) {
      return type.datum(null);
    }
    try {
      return type.datum(
          switch (type) {
            case DECIMAL -> decimals(operator, operand(a), operand(b));
            case VARINT -> integers(operator, integer(a), integer(b));
            case DOUBLE -> Double.valueOf(doubles(operator, a.doubleValue(), b.doubleValue()));
            // A double has room enough that rounding twice gives the float operation's result.
            case FLOAT -> Double.valueOf(doubles(operator, a.floatValue(), b.floatValue()));
            default -> Long.valueOf(longs(operator, a.longValue(), b.longValue()));
          });
    } catch (ArithmeticException | NumberFormatException e) {
      throw new BlindsumException(
          "the operation '"
              + operator
              + "' failed: a divisor is zero, or a number is out of range");
    }
  }

  public static TypedValue cast(TypedValue value, DataType target) {
    Number number = bounded(value.number());
    NumberType type = NumberType.of(target);
    if (type == NumberType.DECIMAL && (number instanceof Double || number instanceof Float)) {
      if (!Double.isFinite(number.doubleValue())) {
        throw new BlindsumException("NaN and the infinities cannot be cast to decimal");
      }
      return type.datum(new BigDecimal(number.toString()));
    }
    return type.datum(number);
  }

  public static TypedValue negate(TypedValue value) {
    Number number = bounded(value.number());
    NumberType type = NumberType.of(value.type());
    if (number == null) {
      return type.datum(null);
    }
    return type.isBinaryFraction()
        ? type.datum(-number.doubleValue())
        : type.datum(
            type.isInteger() ? integer(number).negate() : NumberType.exact(number).negate());
  }

  public static TypedValue abs(TypedValue value) {
    Number number = bounded(value.number());
    boolean negative =
        number instanceof BigDecimal decimal
            ? decimal.signum() < 0
            : number != null && Double.compare(number.doubleValue(), 0) < 0;
    return negative ? negate(value) : value;
  }

  public static TypedValue round(TypedValue value) {
    Number number = bounded(value.number());
    NumberType type = NumberType.of(value.type());
    if (number instanceof BigDecimal decimal) {
      return type.datum(decimal.setScale(0, RoundingMode.HALF_UP));
    } else if (number instanceof Float single) {
      return type.datum(Math.round(single));
    }
    return number instanceof Double wide ? type.datum(Math.round(wide)) : value;
  }

  public static TypedValue exp(TypedValue value) {
    Number number = bounded(value.number());
    if ((number instanceof BigInteger || number instanceof BigDecimal)
        && NumberType.exact(number).abs().compareTo(MOST_EXPONENT) > 0) {
      throw new BlindsumException(
          "exp takes a varint or a decimal of at most " + MOST_EXPONENT + ", up or down");
    }
    return transcendental("exp", value, Math::exp, BigDecimalMath::exp);
  }

  public static TypedValue log(TypedValue value) {
    return transcendental("log", value, Math::log, BigDecimalMath::log);
  }

  public static TypedValue log10(TypedValue value) {
    return transcendental("log10", value, Math::log10, BigDecimalMath::log10);
  }

  private static TypedValue transcendental(
      String name,
      TypedValue value,
      DoubleUnaryOperator ofDouble,
      BiFunction<BigDecimal, MathContext, BigDecimal> ofDecimal) {
    Number number = bounded(value.number());
    NumberType type = NumberType.of(value.type());
    if (number == null) {
      return type.datum(null);
    } else if (type != NumberType.DECIMAL && type != NumberType.VARINT) {
      return type.datum(ofDouble.applyAsDouble(number.doubleValue()));
    }
    BigDecimal argument = NumberType.exact(number);
    int digits =
        Math.min(Math.max(QUOTIENT_DIGITS, argument.precision()), PRECISION.getPrecision());
    try {
      BigDecimal result =
          ofDecimal.apply(argument, new MathContext(digits, RoundingMode.HALF_EVEN));
      return type.datum(type == NumberType.DECIMAL ? result : result.toBigInteger());
    } catch (ArithmeticException quotesTheArgument) {
      throw new BlindsumException(name + " failed: its argument is out of range");
    }
  }

  /** The number itself, unless it is a decimal that would take too long to compute with. */
  public static @Nullable Number bounded(@Nullable Number number) {
    if (number instanceof BigDecimal decimal && isPastScale(decimal)) {
      throw new BlindsumException("a decimal's exponent is past " + MOST_SCALE + ", up or down");
    }
    return number;
  }

  /** Whether a decimal's exponent is too far from zero to compute with. */
  public static boolean isPastScale(BigDecimal decimal) {
    return Math.abs((long) decimal.scale()) > MOST_SCALE;
  }

  private static BigInteger integer(Number value) {
    return (BigInteger) NumberType.VARINT.convert(value);
  }

  /** Cassandra takes every fixed-size operand of a decimal through a double, so 2 becomes 2.0. */
  private static BigDecimal operand(Number value) {
    return value instanceof BigDecimal || value instanceof BigInteger
        ? NumberType.exact(value)
        : BigDecimal.valueOf(value.doubleValue());
  }

  private static long longs(char operator, long a, long b) {
    return switch (operator) {
      case '+' -> a + b;
      case '-' -> a - b;
      case '*' -> a * b;
      case '/' -> a / b;
      default -> a % b;
    };
  }

  private static double doubles(char operator, double a, double b) {
    return switch (operator) {
      case '+' -> a + b;
      case '-' -> a - b;
      case '*' -> a * b;
      case '/' -> a / b;
      default -> a % b;
    };
  }

  private static BigInteger integers(char operator, BigInteger a, BigInteger b) {
    return switch (operator) {
      case '+' -> a.add(b);
      case '-' -> a.subtract(b);
      case '*' -> a.multiply(b);
      case '/' -> a.divide(b);
      default -> a.remainder(b);
    };
  }

  private static BigDecimal decimals(char operator, BigDecimal a, BigDecimal b) {
    return switch (operator) {
      case '+' -> a.add(b, PRECISION);
      case '-' -> a.subtract(b, PRECISION);
      case '*' -> a.multiply(b, PRECISION);
      case '/' -> a.divide(b, quotientScale(a, b), RoundingMode.HALF_UP).stripTrailingZeros();
      default -> a.remainder(b);
    };
  }

  private static int quotientScale(BigDecimal a, BigDecimal b) {
    int wholeDigits = (a.precision() - a.scale()) - (b.precision() - b.scale());
    int scale = QUOTIENT_DIGITS - Math.min(wholeDigits, 0);
    return Math.min(Math.max(scale, Math.max(a.scale(), b.scale())), MOST_QUOTIENT_SCALE);
  }
}
