package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlArithmetic;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.TypedValue;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;

/** The part of a selector that the client evaluates: over a row, or over a group's aggregates. */
public sealed interface Expression {
  TypedValue evaluate(Scope scope);

  /** What Cassandra would call this result column. */
  String name(Scope scope, List<String> slotNames);

  /** The values that an expression can refer to. */
  record Scope(List<TypedValue> slots, Literals.Markers markers) {}

  /** An input of the row, or an aggregate of the group. */
  record Slot(int index) implements Expression {
    @Override
    public TypedValue evaluate(Scope scope) {
      return scope.slots().get(index);
    }

    @Override
    public String name(Scope scope, List<String> slotNames) {
      return slotNames.get(index);
    }
  }

  /** A value that the text fixes. */
  record FixedValue(TypedValue value, String text) implements Expression {
    @Override
    public TypedValue evaluate(Scope scope) {
      return value;
    }

    @Override
    public String name(Scope scope, List<String> slotNames) {
      return text;
    }
  }

  /** A value with bind markers in it. */
  record BoundValue(Term term, DataType type, String text) implements Expression {
    @Override
    public TypedValue evaluate(Scope scope) {
      ByteBuffer value = Literals.encode(term, type, scope.markers());
      if (ByteRow.isUnset(value)) {
        throw new BlindsumException("a bind marker in a selector is not set");
      }
      return new TypedValue(type, value);
    }

    @Override
    public String name(Scope scope, List<String> slotNames) {
      return text;
    }
  }

  /** One of {@code + - * / %}. */
  record Binary(Expression left, char operator, Expression right) implements Expression {
    @Override
    public TypedValue evaluate(Scope scope) {
      return CqlArithmetic.apply(operator, left.evaluate(scope), right.evaluate(scope));
    }

    @Override
    public String name(Scope scope, List<String> slotNames) {
      return left.name(scope, slotNames) + " " + operator + " " + right.name(scope, slotNames);
    }
  }

  /** A function of one value, whose name is its operand's between two pieces of text. */
  record Unary(UnaryOperator<TypedValue> function, String before, Expression operand, String after)
      implements Expression {
    @Override
    public TypedValue evaluate(Scope scope) {
      return function.apply(operand.evaluate(scope));
    }

    @Override
    public String name(Scope scope, List<String> slotNames) {
      return before + operand.name(scope, slotNames) + after;
    }
  }

  /** {@code CAST}. One that changes nothing does not show in the name either. */
  record Conversion(Expression operand, DataType type) implements Expression {
    @Override
    public TypedValue evaluate(Scope scope) {
      return CqlArithmetic.cast(operand.evaluate(scope), type);
    }

    @Override
    public String name(Scope scope, List<String> slotNames) {
      String inner = operand.name(scope, slotNames);
      return operand.evaluate(scope).type().equals(type)
          ? inner
          : "cast(" + inner + " as " + type.asCql(false, true) + ")";
    }
  }
}
