package io.blindsum.internal.expression;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlArithmetic;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.NumberType;
import io.blindsum.internal.value.Parts;
import io.blindsum.internal.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The functions of a whole list, set or map. Sums wrap and round as Cassandra's do. */
final class CollectionFunctions {
  private CollectionFunctions() {}

  static Map<String, ScalarFunctions.Overloads> all() {
    Predicate<DataType> isMap = MapType.class::isInstance;
    Predicate<DataType> isFlat = type -> type instanceof ListType || type instanceof SetType;
    Predicate<DataType> ofNumbers = isFlat.and(type -> CqlTypes.isNumeric(Parts.valueType(type)));
    return Map.of(
        "mapkeys", where(isMap, type -> column(type, 0, DataTypes.setOf(Parts.keyType(type)))),
        "mapvalues", where(isMap, type -> column(type, 1, DataTypes.listOf(Parts.valueType(type)))),
        "collectioncount",
            where(
                Parts::isCollection,
                type ->
                    Signature.strict(
                        type, DataTypes.INT, value -> ByteRow.bytesOf(Parts.size(value)))),
        "collectionmin", where(isFlat, type -> extreme(type, -1)),
        "collectionmax", where(isFlat, type -> extreme(type, 1)),
        "collectionsum", where(ofNumbers, type -> total(type, CollectionFunctions::sum)),
        "collectionavg", where(ofNumbers, type -> total(type, CollectionFunctions::mean)));
  }

  private static ScalarFunctions.Overloads where(
      Predicate<DataType> takes, Function<DataType, Signature> overload) {
    return ScalarFunctions.byFirstType(
        type -> takes.test(type) ? List.of(overload.apply(type)) : List.of());
  }

  /** The first or the second half of each of a map's entries. */
  private static Signature column(DataType map, int half, DataType result) {
    return Signature.strict(
        map,
        result,
        value -> {
          List<ByteBuffer> elements = Values.elements(map, value);
          return Values.pack(
              IntStream.range(0, elements.size() / 2)
                  .mapToObj(i -> elements.get(2 * i + half))
                  .toList());
        });
  }

  private static Signature extreme(DataType collection, int sign) {
    DataType type = Parts.valueType(collection);
    return Signature.strict(
        collection,
        type,
        value ->
            Values.elementsOrNulls(collection, value).stream()
                .filter(Objects::nonNull)
                .reduce((kept, next) -> sign * Values.compare(type, next, kept) > 0 ? next : kept)
                .orElse(null));
  }

  private static Signature total(
      DataType collection, BiFunction<NumberType, List<Number>, Number> fold) {
    NumberType type = NumberType.of(Parts.valueType(collection));
    return Signature.strict(
        collection,
        Parts.valueType(collection),
        value -> {
          List<Number> numbers =
              Values.elementsOrNulls(collection, value).stream()
                  .map(type::read)
                  .map(CqlArithmetic::bounded)
                  .filter(Objects::nonNull)
                  .toList();
          return type.datum(numbers.isEmpty() ? Integer.valueOf(0) : fold.apply(type, numbers))
              .bytes();
        });
  }

  private static Number sum(NumberType type, List<Number> numbers) {
    if (type.isBinaryFraction()) {
      return compensatedSum(numbers);
    }
    BigDecimal sum = exactSum(numbers);
    return type.isInteger() ? sum.toBigInteger() : sum;
  }

  private static Number mean(NumberType type, List<Number> numbers) {
    BigDecimal count = BigDecimal.valueOf(numbers.size());
    if (type.isInteger()) {
      return exactSum(numbers).toBigInteger().divide(count.toBigInteger());
    } else if (type.isBinaryFraction()) {
      double sum = compensatedSum(numbers);
      boolean overflowed =
          !Double.isFinite(sum)
              && numbers.stream().allMatch(each -> Double.isFinite(each.doubleValue()));
      return overflowed
          ? exactSum(numbers).divide(count, MathContext.DECIMAL128).doubleValue()
          : sum / numbers.size();
    }
    // Cassandra keeps a running mean of decimals, and rounds it at each step.
    BigDecimal mean = BigDecimal.ZERO;
    for (int i = 0; i < numbers.size(); i++) {
      BigDecimal gap = NumberType.exact(numbers.get(i)).subtract(mean);
      mean = mean.add(gap.divide(BigDecimal.valueOf(i + 1L), RoundingMode.HALF_EVEN));
    }
    return mean;
  }

  private static BigDecimal exactSum(List<Number> numbers) {
    return numbers.stream().map(NumberType::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Kahan's sum. The JDK's differs from Cassandra's in the sign of the last correction. */
  private static double compensatedSum(List<Number> numbers) {
    double plain = 0;
    double sum = 0;
    double excess = 0;
    for (Number number : numbers) {
      double addend = number.doubleValue() - excess;
      double next = sum + addend;
      excess = (next - sum) - addend;
      sum = next;
      plain += number.doubleValue();
    }
    return Double.isNaN(sum + excess) && Double.isInfinite(plain) ? plain : sum + excess;
  }
}
