package io.blindsum.internal.expression;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One overload of a function, an operator or a cast. */
record Signature(List<DataType> parameters, DataType result, Implementation implementation) {
  /** Computes the result from valid arguments. */
  interface Implementation {
    @Nullable ByteBuffer apply(ByteRow arguments);
  }

  /** An overload whose result is null if an argument is. A number of no bytes counts as null. */
  static Signature strict(
      List<DataType> parameters,
      DataType result,
      Function<List<ByteBuffer>, @Nullable ByteBuffer> body) {
    return new Signature(
        parameters,
        result,
        arguments -> {
          List<ByteBuffer> present = new ArrayList<>(arguments.size());
          for (int i = 0; i < arguments.size(); i++) {
            ByteBuffer value = arguments.get(i);
            if (value == null || Values.isEmptyScalar(parameters.get(i), value)) {
              return null;
            }
            present.add(value);
          }
          return body.apply(present);
        });
  }

  static Signature strict(
      DataType parameter, DataType result, Function<ByteBuffer, @Nullable ByteBuffer> body) {
    return strict(List.of(parameter), result, arguments -> body.apply(arguments.get(0)));
  }

  /**
   * Chooses as Cassandra does: the overload that fits exactly, or else the only one that fits.
   *
   * @param function what a message calls it
   */
  static Signature choose(String function, List<Signature> overloads, List<Operand> arguments) {
    List<Signature> loose = new ArrayList<>();
    for (Signature overload : overloads) {
      Operand.Fit fit = overload.fit(arguments);
      if (fit == Operand.Fit.EXACT) {
        return overload;
      } else if (fit == Operand.Fit.LOOSE) {
        loose.add(overload);
      }
    }
    if (loose.size() == 1) {
      return loose.get(0);
    }
    String given = arguments.stream().map(Operand::describe).collect(joining(", ", "(", ")"));
    throw new InvalidValueException(
        loose.isEmpty()
            ? function + " cannot take " + given
            : function
                + " is ambiguous for "
                + given
                + ". Add a cast, or a type hint such as (int) ?");
  }

  private Operand.Fit fit(List<Operand> arguments) {
    return arguments.size() != parameters.size()
        ? Operand.Fit.NONE
        : IntStream.range(0, parameters.size())
            .mapToObj(i -> arguments.get(i).fit(parameters.get(i)))
            .min(Comparator.naturalOrder())
            .orElse(Operand.Fit.EXACT);
  }

  /** Applies this to arguments that fit, under a name that is made from theirs. */
  Expression call(List<Operand> arguments, Function<List<String>, String> naming) {
    List<Expression> values =
        IntStream.range(0, parameters.size())
            .mapToObj(i -> arguments.get(i).as(parameters.get(i)))
            .toList();
    return new Expression(
        result,
        naming.apply(values.stream().map(Expression::name).toList()),
        scope -> {
          ByteRow given = new ByteRow(new ByteBuffer[values.size()]);
          for (int i = 0; i < given.size(); i++) {
            given.set(i, values.get(i).evaluate(scope));
          }
          return implementation.apply(given);
        });
  }
}
