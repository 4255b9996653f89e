package io.blindsum.internal.expression;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import java.nio.ByteBuffer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SelectorFormula} that is ready to run. Thread-safe.
 *
 * @param name what Cassandra would call its column. It quotes constants, so it is for no message
 */
public record Expression(DataType type, String name, Evaluator evaluator) {
  /** Computes a value. It throws a {@link BlindsumException} that holds no operand if it cannot. */
  public interface Evaluator {
    @Nullable ByteBuffer evaluate(Scope scope);
  }

  /**
   * The values that an expression can refer to: its slots, and the statement's {@link
   * SelectorValues}.
   */
  public record Scope(ByteRow slots, ByteRow constants) {}

  public static Expression ofSlot(int index, DataType type, String name) {
    return new Expression(type, name, scope -> scope.slots().get(index));
  }

  public @Nullable ByteBuffer evaluate(Scope scope) {
    return evaluator.evaluate(scope);
  }

  /** A function of this one's value, which is null where this one is. */
  Expression map(
      DataType result,
      String newName,
      BiFunction<ByteBuffer, Scope, @Nullable ByteBuffer> function) {
    return new Expression(
        result,
        newName,
        scope -> {
          ByteBuffer value = evaluate(scope);
          return value == null ? null : function.apply(value, scope);
        });
  }

  @Override
  public String toString() {
    return "an expression of type " + CqlTypes.canonicalName(type);
  }
}
