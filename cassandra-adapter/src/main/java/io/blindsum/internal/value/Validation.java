package io.blindsum.internal.value;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.ASCII;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BIGINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BLOB;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BOOLEAN;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DATE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DECIMAL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DOUBLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DURATION;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INET;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.SMALLINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIME;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMEUUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TINYINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARCHAR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks that Cassandra makes on a value's bytes before it stores them. */
final class Validation {
  private Validation() {}

  static void check(DataType type, ByteBuffer value) {
    if (CqlTypes.isNative(type)) {
      if (!isValidScalar(type, value)) {
        throw Composites.malformed(type);
      }
    } else if (Composites.hasFields(type)) {
      List<@Nullable ByteBuffer> fields = Composites.fields(type, value);
      for (int i = 0; i < fields.size(); i++) {
        ByteBuffer field = fields.get(i);
        if (field != null) {
          check(Composites.fieldTypes(type).get(i), field);
        }
      }
    } else if (Composites.isCollection(type) || type instanceof VectorType) {
      List<ByteBuffer> elements = Composites.elements(type, value);
      for (int i = 0; i < elements.size(); i++) {
        check(Composites.elementType(type, i), elements.get(i));
      }
    } else {
      throw unsupported(type);
    }
  }

  static InvalidValueException unsupported(DataType type) {
    return new InvalidValueException(
        "values of type " + CqlTypes.canonicalName(type) + " are not supported");
  }

  /** The types that date from Thrift also accept a value of no bytes. */
  private static boolean isValidScalar(DataType type, ByteBuffer value) {
    int length = value.remaining();
    return switch (type.getProtocolCode()) {
      case BLOB, VARINT -> true;
      case ASCII -> isAscii(value);
      case VARCHAR -> isUtf8(value);
      case BOOLEAN -> length <= 1;
      case TINYINT, SMALLINT, DATE, TIME -> length == CqlTypes.fixedLength(type);
      case INT, FLOAT -> length == 4 || length == 0;
      case BIGINT, DOUBLE, TIMESTAMP -> length == 8 || length == 0;
      case DECIMAL -> length >= 4 || length == 0;
      case INET -> length == 4 || length == 16 || length == 0;
      case ProtocolConstants.DataType.UUID -> length == 16 || length == 0;
      case TIMEUUID ->
          length == 0 || (length == 16 && (value.get(value.position() + 6) & 0xf0) == 0x10);
      case DURATION -> isDuration(value.slice());
      default -> throw unsupported(type);
    };
  }

  private static boolean isAscii(ByteBuffer value) {
    for (int i = value.position(); i < value.limit(); i++) {
      if (value.get(i) < 0) {
        return false;
      }
    }
    return true;
  }

  /** As lax as Cassandra, so that what a plain table holds can be migrated: surrogates pass. */
  private static boolean isUtf8(ByteBuffer value) {
    int position = value.position();
    while (position < value.limit()) {
      int lead = value.get(position++) & 0xff;
      if (lead < 0x80) {
        continue;
      }
      int following = Integer.numberOfLeadingZeros(~lead & 0xff) - 25;
      if (following < 1 || following > 3 || following > value.limit() - position) {
        return false;
      }
      int second = value.get(position++) & 0xff;
      boolean secondFits =
          switch (lead) {
            case 0xc0 -> second == 0x80;
            case 0xc1 -> false;
            case 0xe0 -> (second & 0xe0) != 0x80;
            case 0xf0 -> (second & 0x30) != 0;
            default -> (second & 0xc0) == 0x80;
          };
      if (!secondFits) {
        return false;
      }
      for (int i = 1; i < following; i++) {
        if ((value.get(position++) & 0xc0) != 0x80) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isDuration(ByteBuffer input) {
    long months = readSigned(input);
    long days = readSigned(input);
    long nanoseconds = readSigned(input);
    return months == (int) months
        && days == (int) days
        && ((months >= 0 && days >= 0 && nanoseconds >= 0)
            || (months <= 0 && days <= 0 && nanoseconds <= 0));
  }

  private static long readSigned(ByteBuffer input) {
    long zigzag = Composites.readVariableInteger(DataTypes.DURATION, input);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
