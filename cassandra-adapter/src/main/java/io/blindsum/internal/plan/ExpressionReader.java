package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlArithmetic;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.NumberType;
import io.blindsum.internal.value.TypedValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Turns a term into an {@link Expression}. Every constant and marker that it reaches stays on the
 * client, since the 0.9 of {@code salary * 0.9} may be as private as the salary.
 */
record ExpressionReader(Rewriter rewriter, ProtectedTable table) {
  private static final Map<String, UnaryOperator<TypedValue>> FUNCTIONS =
      Map.of(
          "abs",
          CqlArithmetic::abs,
          "round",
          CqlArithmetic::round,
          "tojson",
          CqlArithmetic::toJson);

  /** Reads what the client can evaluate, and leaves columns and other calls to {@code leaf}. */
  Expression read(Term term, Function<Term, Expression> leaf) {
    if (term instanceof Term.Tuple tuple && tuple.children().size() == 1) {
      Expression inner = read(tuple.children().get(0), leaf);
      return new Expression.Unary(UnaryOperator.identity(), "(", inner, ")");
    } else if (term instanceof Term.Arithmetic operation) {
      return new Expression.Binary(
          read(operation.left(), leaf), operation.operator(), read(operation.right(), leaf));
    } else if (term instanceof Term.Negation negation) {
      return new Expression.Unary(CqlArithmetic::negate, "-", read(negation.operand(), leaf), "");
    } else if (term instanceof Term.Cast cast) {
      return new Expression.Conversion(read(cast.operand(), leaf), CqlTypes.parse(cast.type()));
    } else if (term instanceof Term.Call call
        && FUNCTIONS.containsKey(call.nativeName())
        && call.children().size() == 1) {
      return new Expression.Unary(
          FUNCTIONS.getOrDefault(call.nativeName(), UnaryOperator.identity()),
          "system." + call.name().asInternal() + "(",
          read(call.children().get(0), leaf),
          ")");
    } else if (term instanceof Term.Hint hint) {
      return hinted(hint, leaf);
    } else if (term instanceof Term.Constant constant) {
      return value(constant, typeOf(constant), textOf(constant));
    } else if (term instanceof Term.Marker || term instanceof Term.Null) {
      throw new Refusal("A marker or a null in a selector needs a type hint, such as (int) ?");
    }
    return leaf.apply(term);
  }

  static Term withoutBrackets(Term term) {
    return term instanceof Term.Tuple tuple && tuple.children().size() == 1
        ? withoutBrackets(tuple.children().get(0))
        : term;
  }

  private Expression hinted(Term.Hint hint, Function<Term, Expression> leaf) {
    DataType type = CqlTypes.parse(hint.type());
    String before = "(" + type.asCql(true, true) + ")";
    Term operand = hint.operand();
    if (operand.find(Term.Column.class).isEmpty()
        && operand.find(Term.Call.class).isEmpty()
        && operand.find(Term.CountAll.class).isEmpty()) {
      return value(operand, type, before + textOf(operand));
    }
    UnaryOperator<TypedValue> check =
        value -> {
          if (!value.type().equals(type)) {
            throw new Refusal("The type hint " + before + " does not match its value. Use cast");
          }
          return value;
        };
    return new Expression.Unary(check, before, read(operand, leaf), "");
  }

  private Expression value(Term term, DataType type, String name) {
    rewriter.keepOnClient(table, term, type, "[selection]");
    if (!term.find(Term.Marker.class).isEmpty()) {
      return new Expression.BoundValue(term, type, name);
    }
    return new Expression.FixedValue(
        new TypedValue(type, Literals.encode(term, type, (marker, wanted) -> null)), name);
  }

  private String textOf(Term term) {
    return term instanceof Term.Marker ? "?" : rewriter.source().textOf(term.span());
  }

  /** The smallest of the types that Cassandra gives a bare number. */
  private static DataType typeOf(Term.Constant constant) {
    String text = constant.text();
    if (constant.kind() == Term.Constant.ConstantKind.INTEGER) {
      BigInteger value = new BigInteger(text);
      return NumberType.INT.holds(value)
          ? DataTypes.INT
          : NumberType.BIGINT.holds(value) ? DataTypes.BIGINT : DataTypes.VARINT;
    } else if (constant.kind() != Term.Constant.ConstantKind.FLOAT) {
      throw new Refusal("A constant in a selector needs a type hint, such as (text) 'a'");
    }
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
