package io.blindsum.internal.expression;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlArithmetic;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.TypedValue;
import io.blindsum.internal.value.ValueText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The overloads of CQL's operators and casts. */
final class Operators {
  private static final List<DataType> NUMBERS =
      List.of(
          DataTypes.TINYINT,
          DataTypes.SMALLINT,
          DataTypes.INT,
          DataTypes.BIGINT,
          DataTypes.VARINT,
          DataTypes.FLOAT,
          DataTypes.DOUBLE,
          DataTypes.DECIMAL);
  private static final List<DataType> TEXTS = List.of(DataTypes.ASCII, DataTypes.TEXT);

  /** What can be cast to text, beside numbers. */
  private static final List<DataType> PRINTABLE =
      List.of(
          DataTypes.BOOLEAN,
          DataTypes.INET,
          DataTypes.UUID,
          DataTypes.TIMEUUID,
          DataTypes.TIMESTAMP,
          DataTypes.DATE,
          DataTypes.TIME);

  private Operators() {}

  /** One of {@code + - * / %}. */
  static List<Signature> binary(char operator) {
    List<Signature> overloads = new ArrayList<>();
    for (DataType left : NUMBERS) {
      for (DataType right : NUMBERS) {
        Function<ByteRow, TypedValue> apply =
            values ->
                CqlArithmetic.apply(
                    operator,
                    new TypedValue(left, values.get(0)),
                    new TypedValue(right, values.get(1)));
        overloads.add(
            new Signature(
                List.of(left, right),
                apply.apply(new ByteRow(null, null)).type(),
                values -> apply.apply(values).bytes()));
      }
    }
    if (operator == '+' || operator == '-') {
      overloads.addAll(TimeFunctions.shift(operator == '+' ? 1 : -1));
    }
    for (DataType left : operator == '+' ? TEXTS : List.<DataType>of()) {
      for (DataType right : TEXTS) {
        overloads.add(
            Signature.strict(
                List.of(left, right),
                left.equals(right) ? left : DataTypes.TEXT,
                Operators::concatenate));
      }
    }
    return overloads;
  }

  static List<Signature> negation() {
    return ofNumber(CqlArithmetic::negate);
  }

  /** A function of one number of any type. */
  static List<Signature> ofNumber(UnaryOperator<TypedValue> function) {
    return NUMBERS.stream()
        .map(
            type ->
                Signature.strict(
                    type,
                    function.apply(new TypedValue(type, null)).type(),
                    value -> function.apply(new TypedValue(type, value)).bytes()))
        .toList();
  }

  static List<Signature> cast(DataType target) {
    if (CqlTypes.isNumeric(target)) {
      return ofNumber(value -> CqlArithmetic.cast(value, target));
    } else if (target.equals(DataTypes.DATE)) {
      return ScalarFunctions.overloads("todate", List.of());
    } else if (target.equals(DataTypes.TIMESTAMP)) {
      return ScalarFunctions.overloads("totimestamp", List.of());
    }
    List<Signature> overloads = new ArrayList<>();
    if (CqlTypes.isText(target)) {
      Stream.concat(NUMBERS.stream(), PRINTABLE.stream())
          .forEach(
              type -> overloads.add(Signature.strict(type, target, value -> print(type, value))));
      overloads.add(Signature.strict(DataTypes.ASCII, target, value -> value));
    }
    return overloads;
  }

  private static ByteBuffer print(DataType type, ByteBuffer value) {
    String text = requireNonNull(ValueText.CASSANDRA.text(type, value));
    return ScalarFunctions.bytesOf(
        type.equals(DataTypes.TIMESTAMP) ? text.replace(' ', 'T') : text);
  }

  private static ByteBuffer concatenate(List<ByteBuffer> texts) {
    ByteBuffer joined = ByteBuffer.allocate(Math.toIntExact(ByteRow.bytesIn(texts)));
    texts.forEach(text -> joined.put(text.duplicate()));
    return joined.flip();
  }
}
