package io.blindsum.internal.value;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BOOLEAN;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DECIMAL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DOUBLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.VectorType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Validates, normalises, compares and takes apart the bytes of CQL values. Results may share their
 * bytes with the arguments. The driver's "unset" is not a value: callers deal with it first.
 */
public final class Values {
  private Values() {}

  /**
   * Returns what a plain column would read back after {@code value} was written to it: sets and
   * maps sorted and without repeats, and null for a collection or user type that is not frozen and
   * holds nothing. A scalar is only checked, and returned as the same buffer.
   *
   * @throws InvalidValueException if Cassandra would reject the value
   */
  public static @Nullable ByteBuffer canonical(DataType type, @Nullable ByteBuffer value) {
    if (value == null) {
      return null;
    }
    Validation.check(type, value);
    if (CqlTypes.isNative(type)) {
      return value;
    } else if (Composites.isCollection(type)) {
      ByteBuffer sorted = rebuild(type, value, Values::asElement);
      return CqlTypes.isMultiCell(type) && sorted.getInt(0) == 0 ? null : sorted;
    } else if (CqlTypes.isMultiCell(type)) {
      List<@Nullable ByteBuffer> fields = Composites.fields(type, value);
      return fields.stream().allMatch(Objects::isNull) ? null : Composites.packFields(fields);
    }
    return value;
  }

  /**
   * Returns bytes that are the same for any two values that {@link #compare} finds equal.
   *
   * @throws InvalidValueException if Cassandra would reject the value
   */
  public static ByteBuffer forEquality(DataType type, ByteBuffer value) {
    Validation.check(type, value);
    return unique(type, value);
  }

  /**
   * Compares two valid values in Cassandra's order, where a value of no bytes comes first.
   * Durations compare by their bytes, which is good only for equality.
   */
  public static int compare(DataType type, ByteBuffer left, ByteBuffer right) {
    return Order.compare(type, left, right);
  }

  /**
   * The elements of a list, set or vector, or a map's keys and values in turn.
   *
   * @throws InvalidValueException if the value is malformed or holds a null
   */
  public static List<ByteBuffer> elements(DataType type, ByteBuffer value) {
    return Composites.elements(type, value);
  }

  /** The same for a value that a selector made, such as {@code [a, b]}, which may hold nulls. */
  public static List<@Nullable ByteBuffer> elementsOrNulls(DataType type, ByteBuffer value) {
    return Composites.elementsOrNulls(type, value);
  }

  /**
   * The fields of a tuple or user type, one for each that the type declares.
   *
   * @throws InvalidValueException if the value is malformed
   */
  public static List<@Nullable ByteBuffer> fields(DataType type, ByteBuffer value) {
    return Composites.fields(type, value);
  }

  /**
   * Whether a value has no bytes where that is no value of its type, as it is for text and blobs.
   */
  public static boolean isEmptyScalar(DataType type, ByteBuffer value) {
    return !value.hasRemaining() && !CqlTypes.isText(type) && !type.equals(DataTypes.BLOB);
  }

  /** The list of these elements, as {@code IN ?} takes it. */
  public static ByteBuffer pack(List<? extends @Nullable ByteBuffer> elements) {
    return Composites.packCounted(elements.size(), elements);
  }

  /** The tuple of these fields, as {@code (a, b) = ?} takes it. */
  public static ByteBuffer packFields(List<? extends @Nullable ByteBuffer> fields) {
    return Composites.packFields(fields);
  }

  /** Packs a collection or a vector. A set or map is sorted, and of equal keys the last wins. */
  public static ByteBuffer collect(DataType type, List<ByteBuffer> elements) {
    if (!(type instanceof SetType || type instanceof MapType)) {
      return Composites.packElements(type, elements);
    }
    int width = type instanceof MapType ? 2 : 1;
    DataType keyType = Composites.elementType(type, 0);
    SortedMap<ByteBuffer, ByteBuffer> entries =
        new TreeMap<>((left, right) -> compare(keyType, left, right));
    for (int i = 0; i < elements.size(); i += width) {
      entries.put(elements.get(i), elements.get(i + width - 1));
    }
    List<ByteBuffer> sorted = new ArrayList<>(elements.size());
    entries.forEach((key, value) -> sorted.addAll(Arrays.asList(key, value).subList(0, width)));
    return Composites.packElements(type, sorted);
  }

  private static ByteBuffer rebuild(
      DataType type, ByteBuffer value, BiFunction<DataType, ByteBuffer, ByteBuffer> change) {
    return collect(type, Composites.mapElements(type, value, change));
  }

  /** Cassandra decodes a collection's elements and encodes them again, but not a tuple's fields. */
  static ByteBuffer asElement(DataType type, ByteBuffer value) {
    if (!value.hasRemaining()) {
      return value;
    } else if (Composites.isCollection(type) || type instanceof VectorType) {
      return rebuild(type, value, Values::asElement);
    }
    return switch (type.getProtocolCode()) {
      case BOOLEAN -> Numbers.of(Numbers.toLong(value) == 0 ? 0 : 1, 1);
      case VARINT -> Numbers.of(Numbers.toBigInteger(value));
      case DECIMAL -> Numbers.of(Numbers.toBigDecimal(value));
      default -> value;
    };
  }

  static ByteBuffer unique(DataType type, ByteBuffer value) {
    if (!value.hasRemaining()) {
      return value;
    } else if (Composites.hasFields(type)) {
      return uniqueFields(type, Composites.fields(type, value));
    } else if (!CqlTypes.isNative(type)) {
      return rebuild(type, value, Values::unique);
    }
    return switch (type.getProtocolCode()) {
      case DECIMAL -> Numbers.of(withoutTrailingZeros(Numbers.toBigDecimal(value)));
      case FLOAT -> Numbers.ofFloat((float) Numbers.toDouble(value));
      case DOUBLE -> Numbers.ofDouble(Numbers.toDouble(value));
      default -> asElement(type, value);
    };
  }

  /** The JDK's method divides by ten once for each zero, which takes seconds for a long key. */
  private static BigDecimal withoutTrailingZeros(BigDecimal decimal) {
    BigInteger digits = decimal.unscaledValue();
    long scale = digits.signum() == 0 ? 0 : decimal.scale();
    for (int zeros = Integer.highestOneBit(Math.max(0, digits.getLowestSetBit()));
        zeros > 0;
        zeros /= 2) {
      BigInteger[] division = digits.divideAndRemainder(BigInteger.TEN.pow(zeros));
      if (division[1].signum() == 0) {
        digits = division[0];
        scale -= zeros;
      }
    }
    if (scale != (int) scale) {
      throw new InvalidValueException("the decimal's exponent is out of range");
    }
    return new BigDecimal(digits, (int) scale);
  }

  private static ByteBuffer uniqueFields(DataType type, List<@Nullable ByteBuffer> fields) {
    // A user type drops its trailing nulls, so that adding a field changes no stored value.
    int length = type instanceof TupleType ? fields.size() : 1;
    for (int i = 0; i < fields.size(); i++) {
      ByteBuffer field = fields.get(i);
      if (field != null) {
        fields.set(i, unique(Composites.fieldTypes(type).get(i), field));
        length = Math.max(length, i + 1);
      }
    }
    return Composites.packFields(fields.subList(0, length));
  }
}
