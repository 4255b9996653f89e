package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.Accessor;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.RowFilter;
import io.blindsum.internal.plan.ValueTest;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.Numbers;
import io.blindsum.internal.value.Parts;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ValueTest} with its terms evaluated, which tests plain values as Cassandra would.
 * Immutable.
 */
final class BoundTest {
  private final DataType type;
  private final DataType operandType;
  private final Operator operator;
  private final UnaryOperator<@Nullable ByteBuffer> subject;
  private final NavigableSet<ByteBuffer> operands;
  private boolean matchesNull;

  private BoundTest(ValueTest test, Literals.Markers values, boolean inFilter) {
    this.type = test.type();
    this.operandType = test.operandType();
    this.operator = test.operator();
    this.operands = new TreeSet<>((left, right) -> Values.compare(operandType, left, right));
    try {
      this.subject = subjectOf(test, values);
      for (ByteBuffer given : operandsOf(test, values, inFilter)) {
        add(given, inFilter);
      }
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(test.label(), e);
    }
  }

  /** An IF condition, which may compare with null. */
  static BoundTest ofCondition(ValueTest test, Literals.Markers values) {
    return new BoundTest(test, values, false);
  }

  /** A relation of WHERE, which no null passes. */
  static BoundTest ofFilter(RowFilter filter, Literals.Markers values) {
    BoundTest test = new BoundTest(filter.test(), values, true);
    if (filter.tuple() && Values.fields(test.type, test.operands.first()).contains(null)) {
      throw Refusal.invalidValue(
          filter.test().label(),
          new InvalidValueException("the tuple needs a value for each of its columns"));
    }
    return test;
  }

  private UnaryOperator<@Nullable ByteBuffer> subjectOf(ValueTest test, Literals.Markers values) {
    if (test.part() instanceof Accessor.FieldName field) {
      int index = Parts.fieldIndex(type, field.name());
      return whole -> whole == null ? null : Values.fields(type, whole).get(index);
    } else if (test.part() instanceof Accessor.ElementKey element) {
      DataType keyType = Parts.keyType(type);
      ByteBuffer key =
          Values.canonical(keyType, requireSet(Literals.encode(element.key(), keyType, values)));
      if (key == null
          || (type instanceof ListType && (!key.hasRemaining() || Numbers.toLong(key) < 0))) {
        throw new InvalidValueException("an element's key cannot be null, nor its index negative");
      }
      return whole -> whole == null ? null : Parts.element(type, whole, key);
    }
    return whole -> whole;
  }

  private List<@Nullable ByteBuffer> operandsOf(
      ValueTest test, Literals.Markers values, boolean inFilter) {
    List<@Nullable ByteBuffer> given = new ArrayList<>();
    if (operator != Operator.IN) {
      given.add(Literals.encode(test.operand(), operandType, values));
    } else if (test.operand() instanceof Term.ListLiteral candidates) {
      candidates.children().forEach(each -> given.add(Literals.encode(each, operandType, values)));
      // Cassandra skips a candidate that is unset, but a filter takes a lone one for =.
      if (!inFilter || given.size() > 1) {
        given.removeIf(ByteRow::isUnset);
      }
    } else {
      DataType listType = DataTypes.listOf(operandType);
      ByteBuffer list = requireSet(Literals.encode(test.operand(), listType, values));
      if (list == null) {
        throw new InvalidValueException("the list of IN is null");
      }
      given.addAll(Values.elements(listType, list));
    }
    return given;
  }

  private void add(@Nullable ByteBuffer value, boolean inFilter) {
    ByteBuffer operand = Values.canonical(operandType, requireSet(value));
    if (operand == null && operandType instanceof UserDefinedType) {
      operand = value; // a user type of null fields is not null to a condition
    }
    if (operand != null) {
      operands.add(operand);
    } else if (inFilter) {
      throw new InvalidValueException("a filter cannot compare with null");
    } else if (operator.isBound() || operator.isContains()) {
      throw new InvalidValueException(
          "null or an empty collection cannot be compared with " + operator.symbol());
    } else {
      matchesNull = true;
    }
  }

  private static @Nullable ByteBuffer requireSet(@Nullable ByteBuffer value) {
    if (ByteRow.isUnset(value)) {
      throw new InvalidValueException("a value to compare with is unset");
    }
    return value;
  }

  boolean holdsFor(@Nullable ByteBuffer whole) {
    ByteBuffer value = subject.apply(whole);
    if (value == null) {
      return operator == Operator.NOT_EQUAL ? !matchesNull : matchesNull;
    }
    return switch (operator) {
      case EQUAL, IN -> operands.contains(value);
      case NOT_EQUAL -> !operands.contains(value);
      case LESS -> order(value) < 0;
      case LESS_OR_EQUAL -> order(value) <= 0;
      case GREATER -> order(value) > 0;
      case GREATER_OR_EQUAL -> order(value) >= 0;
      case CONTAINS -> Parts.contains(type, value, operands.first());
      case CONTAINS_KEY -> Parts.element(type, value, operands.first()) != null;
      case LIKE, IS_NOT, INDEX_EXPRESSION ->
          throw new IllegalStateException("Not a test of a value");
    };
  }

  private int order(ByteBuffer value) {
    return Values.compare(operandType, value, operands.first());
  }
}
