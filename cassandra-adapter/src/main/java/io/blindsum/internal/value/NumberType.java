package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** CQL's number types, with Cassandra's rules for converting between them. */
@SuppressWarnings("ImmutableEnumChecker") // The driver's primitive types and codecs are immutable.
public enum NumberType {
  TINYINT(DataTypes.TINYINT, 1),
  SMALLINT(DataTypes.SMALLINT, 2),
  INT(DataTypes.INT, 4),
  BIGINT(DataTypes.BIGINT, 8),
  VARINT(DataTypes.VARINT, Integer.MAX_VALUE),
  FLOAT(DataTypes.FLOAT, 4),
  DOUBLE(DataTypes.DOUBLE, 8),
  DECIMAL(DataTypes.DECIMAL, Integer.MAX_VALUE);

  private static final NumberType[] ALL = values();

  private final DataType dataType;
  private final int bytes;
  private final TypeCodec<Number> codec;

  NumberType(DataType dataType, int bytes) {
    this.dataType = dataType;
    this.bytes = bytes;
    this.codec = CodecRegistry.DEFAULT.codecFor(dataType);
  }

  public static NumberType of(DataType type) {
    for (NumberType candidate : ALL) {
      if (candidate.dataType.getProtocolCode() == type.getProtocolCode()) {
        return candidate;
      }
    }
    throw new InvalidValueException(
        "The client computes with numbers only, not with "
            + CqlTypes.canonicalName(type)
            + ". Do that part in the application");
  }

  public boolean isInteger() {
    return compareTo(VARINT) <= 0;
  }

  public boolean isBinaryFraction() {
    return this == FLOAT || this == DOUBLE;
  }

  public String cql() {
    return dataType.asCql(false, true);
  }

  /** The type in which a split's sum neither wraps nor rounds early. */
  public NumberType widest() {
    return isInteger() ? VARINT : isBinaryFraction() ? DOUBLE : this;
  }

  /** The type of an operation between this type and another. */
  NumberType with(NumberType other) {
    if (isInteger() && other.isInteger()) {
      return bytes >= other.bytes ? this : other;
    }
    int widest = Math.max(bytes, other.bytes);
    return widest == FLOAT.bytes ? FLOAT : widest == DOUBLE.bytes ? DOUBLE : DECIMAL;
  }

  /** Whether a cast keeps every value, so that it may as well be applied to the sum. */
  public boolean widensTo(NumberType target) {
    if (!isInteger()) {
      return target == this || (this == FLOAT && target == DOUBLE);
    }
    return target.isBinaryFraction() ? bytes < target.bytes : bytes <= target.bytes;
  }

  public boolean holds(BigInteger value) {
    return value.bitLength() < (long) Byte.SIZE * bytes;
  }

  /** Null for null, and for the value of no bytes that Cassandra's functions take as null. */
  public @Nullable Number read(@Nullable ByteBuffer value) {
    return codec.decode(value, ProtocolVersion.DEFAULT);
  }

  /** Converts as Java does, so an integer that does not fit wraps. */
  public TypedValue datum(@Nullable Number value) {
    return new TypedValue(
        dataType, value == null ? null : codec.encode(convert(value), ProtocolVersion.DEFAULT));
  }

  Number convert(Number value) {
    return switch (this) {
      case TINYINT -> Byte.valueOf(value.byteValue());
      case SMALLINT -> Short.valueOf(value.shortValue());
      case INT -> Integer.valueOf(value.intValue());
      case BIGINT -> Long.valueOf(value.longValue());
      case VARINT -> value instanceof BigInteger ? value : BigInteger.valueOf(value.longValue());
      case FLOAT -> Float.valueOf(value.floatValue());
      case DOUBLE -> Double.valueOf(value.doubleValue());
      case DECIMAL -> exact(value);
    };
  }

  /** Throws {@link NumberFormatException} for NaN and the infinities. */
  public static BigDecimal exact(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (value instanceof Double || value instanceof Float) {
      return new BigDecimal(value.doubleValue());
    }
    return BigDecimal.valueOf(value.longValue());
  }
}
