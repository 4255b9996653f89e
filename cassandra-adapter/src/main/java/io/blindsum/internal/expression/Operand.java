package io.blindsum.internal.expression;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.NumberType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A term that is on its way to an {@link Expression}. A literal takes its type from where it
 * stands.
 */
interface Operand {
  /** How well an operand suits a type, from worst to best. */
  enum Fit {
    NONE,
    LOOSE,
    EXACT
  }

  Fit fit(DataType type);

  /** The type that it has if nothing asks for another, or null if it has none. */
  @Nullable DataType preferredType();

  /** Takes a type that it fits. */
  Expression as(DataType type);

  /** The expression where a type is asked for. */
  default Expression require(DataType type) {
    if (fit(type) == Fit.NONE) {
      throw new InvalidValueException(describe() + " cannot be a " + CqlTypes.canonicalName(type));
    }
    return as(type);
  }

  /** The expression where no type is asked for. */
  default Expression settle() {
    DataType type = preferredType();
    if (type == null) {
      throw new InvalidValueException(
          "a marker, a null or a literal needs a type hint here, such as (int) ?");
    }
    return require(type);
  }

  /** Names its type, and never its value. */
  default String describe() {
    DataType type = preferredType();
    return type == null ? "an untyped value" : CqlTypes.canonicalName(type);
  }

  /** An operand that has one type wherever it stands. */
  record TypedOperand(Expression expression) implements Operand {
    @Override
    public Fit fit(DataType type) {
      if (!Literals.isAssignable(expression.type(), type)) {
        return Fit.NONE;
      }
      return type.getProtocolCode() == expression.type().getProtocolCode() ? Fit.EXACT : Fit.LOOSE;
    }

    @Override
    public DataType preferredType() {
      return expression.type();
    }

    @Override
    public Expression as(DataType type) {
      return expression;
    }
  }

  /** An operand in round brackets, which show in its name. */
  record Bracketed(Operand inner) implements Operand {
    @Override
    public Fit fit(DataType type) {
      return inner.fit(type);
    }

    @Override
    public @Nullable DataType preferredType() {
      return inner.preferredType();
    }

    @Override
    public Expression as(DataType type) {
      Expression value = inner.as(type);
      return new Expression(value.type(), "(" + value.name() + ")", value.evaluator());
    }
  }

  /** A constant, a bind marker or null. */
  record ScalarLiteral(Term term, SelectorValues values) implements Operand {
    @Override
    public Fit fit(DataType type) {
      if (term instanceof Term.Constant constant && !Literals.accepts(type, constant.kind())) {
        return Fit.NONE;
      }
      return type.equals(preferredType()) ? Fit.EXACT : Fit.LOOSE;
    }

    @Override
    public @Nullable DataType preferredType() {
      if (!(term instanceof Term.Constant constant)) {
        return null;
      }
      String text = constant.text();
      return switch (constant.kind()) {
        case STRING -> text.chars().allMatch(c -> c < 0x80) ? DataTypes.ASCII : DataTypes.TEXT;
        case INTEGER -> integerType(new BigInteger(text));
        case FLOAT -> fractionType(text);
        case BOOLEAN -> DataTypes.BOOLEAN;
        case DURATION -> DataTypes.DURATION;
        case UUID -> UUID.fromString(text).version() == 1 ? DataTypes.TIMEUUID : DataTypes.UUID;
        case HEX -> DataTypes.BLOB;
      };
    }

    @Override
    public Expression as(DataType type) {
      return values.add(term, type, "[selection]", SelectorValues.Absence.NULL);
    }

    private static DataType integerType(BigInteger value) {
      return NumberType.INT.holds(value)
          ? DataTypes.INT
          : NumberType.BIGINT.holds(value) ? DataTypes.BIGINT : DataTypes.VARINT;
    }

    private static DataType fractionType(String text) {
      try {
        BigDecimal value = new BigDecimal(text);
        return Double.isFinite(value.doubleValue())
                && value.compareTo(BigDecimal.valueOf(value.doubleValue())) == 0
            ? DataTypes.DOUBLE
            : DataTypes.DECIMAL;
      } catch (NumberFormatException notFinite) {
        return DataTypes.DOUBLE;
      }
    }
  }
}
