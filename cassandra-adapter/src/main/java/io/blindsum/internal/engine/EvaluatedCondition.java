package io.blindsum.internal.engine;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.ClientCondition;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An IF condition with its operands evaluated, which tests a plain value as Cassandra would. */
final class EvaluatedCondition {
  private final ClientCondition condition;
  private final List<@Nullable ByteBuffer> operands = new ArrayList<>();

  /** Evaluates the operands, and refuses those that Cassandra would. */
  EvaluatedCondition(ClientCondition condition, Arguments arguments) {
    this.condition = condition;
    DataType type = condition.column().type();
    try {
      if (condition.operator() != Operator.IN) {
        add(
            condition.operandType(),
            arguments.evaluate(condition.operand(), condition.operandType()));
      } else if (condition.operand() instanceof Term.ListLiteral candidates) {
        candidates.children().forEach(candidate -> add(type, arguments.evaluate(candidate, type)));
      } else {
        ByteBuffer list =
            requireSet(arguments.evaluate(condition.operand(), condition.operandType()));
        if (list == null) {
          throw new InvalidValueException("the list of an IN condition is null");
        }
        Values.elements(condition.operandType(), list).forEach(candidate -> add(type, candidate));
      }
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(condition.column().label(), e);
    }
  }

  private void add(DataType type, @Nullable ByteBuffer value) {
    ByteBuffer operand = Values.canonical(type, requireSet(value));
    if (operand == null && type instanceof UserDefinedType) {
      operand = value; // a user type of null fields is not null to a condition
    }
    Operator operator = condition.operator();
    if (operand == null
        && operator != Operator.EQUAL
        && operator != Operator.NOT_EQUAL
        && operator != Operator.IN) {
      throw new InvalidValueException(
          "null or an empty collection cannot be compared with " + operator.symbol());
    }
    operands.add(operand);
  }

  private static @Nullable ByteBuffer requireSet(@Nullable ByteBuffer value) {
    if (ByteRow.isUnset(value)) {
      throw new InvalidValueException("a condition's value is unset");
    }
    return value;
  }

  ProtectedColumn column() {
    return condition.column();
  }

  boolean holdsFor(@Nullable ByteBuffer value) {
    return switch (condition.operator()) {
      case EQUAL, IN -> operands.stream().anyMatch(operand -> equal(value, operand));
      case NOT_EQUAL -> !equal(value, operands.get(0));
      case LESS -> value != null && order(value) < 0;
      case LESS_OR_EQUAL -> value != null && order(value) <= 0;
      case GREATER -> value != null && order(value) > 0;
      case GREATER_OR_EQUAL -> value != null && order(value) >= 0;
      case CONTAINS, CONTAINS_KEY -> value != null && contains(value);
      case LIKE, IS_NOT, INDEX_EXPRESSION -> throw new IllegalStateException("Not a condition");
    };
  }

  private boolean equal(@Nullable ByteBuffer value, @Nullable ByteBuffer operand) {
    return (value == null || operand == null)
        ? (value == null && operand == null)
        : Values.compare(condition.column().type(), value, operand) == 0;
  }

  private int order(ByteBuffer value) {
    return Values.compare(condition.column().type(), value, requireNonNull(operands.get(0)));
  }

  private boolean contains(ByteBuffer collection) {
    DataType type = condition.column().type();
    ByteBuffer wanted = operands.get(0);
    List<ByteBuffer> elements = Values.elements(type, collection);
    boolean map = type instanceof MapType;
    int first = map && condition.operator() == Operator.CONTAINS ? 1 : 0;
    for (int i = first; wanted != null && i < elements.size(); i += map ? 2 : 1) {
      if (Values.compare(condition.operandType(), elements.get(i), wanted) == 0) {
        return true;
      }
    }
    return false;
  }
}
