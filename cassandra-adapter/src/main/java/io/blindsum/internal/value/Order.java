package io.blindsum.internal.value;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BIGINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BOOLEAN;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DECIMAL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DOUBLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.SMALLINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMEUUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TINYINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order in which Cassandra sorts the values of each type. */
final class Order {
  /** Flips the sign of each byte but the first, so that one comparison orders signed bytes. */
  private static final long LOWER_SIGN_BITS = 0x0080808080808080L;

  private Order() {}

  static int compare(DataType type, ByteBuffer left, ByteBuffer right) {
    if (!left.hasRemaining() || !right.hasRemaining()) {
      return Boolean.compare(left.hasRemaining(), right.hasRemaining());
    } else if (CqlTypes.isNative(type)) {
      return compareScalars(type, left, right);
    } else if (Composites.hasFields(type)) {
      return compareFields(type, Composites.fields(type, left), Composites.fields(type, right));
    }
    List<ByteBuffer> lefts = Composites.elements(type, left);
    List<ByteBuffer> rights = Composites.elements(type, right);
    for (int i = 0; i < Math.min(lefts.size(), rights.size()); i++) {
      int order = compare(Composites.elementType(type, i), lefts.get(i), rights.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(lefts.size(), rights.size());
  }

  private static int compareFields(
      DataType type, List<@Nullable ByteBuffer> lefts, List<@Nullable ByteBuffer> rights) {
    for (int i = 0; i < lefts.size(); i++) {
      ByteBuffer left = lefts.get(i);
      ByteBuffer right = rights.get(i);
      int order =
          left == null || right == null
              ? Boolean.compare(left != null, right != null)
              : compare(Composites.fieldTypes(type).get(i), left, right);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int compareScalars(DataType type, ByteBuffer left, ByteBuffer right) {
    return switch (type.getProtocolCode()) {
      case TINYINT, SMALLINT, INT, BIGINT, TIMESTAMP ->
          Long.compare(Numbers.toLong(left), Numbers.toLong(right));
      case BOOLEAN -> Boolean.compare(Numbers.toLong(left) != 0, Numbers.toLong(right) != 0);
      case VARINT -> Numbers.toBigInteger(left).compareTo(Numbers.toBigInteger(right));
      case DECIMAL -> Numbers.toBigDecimal(left).compareTo(Numbers.toBigDecimal(right));
      case FLOAT, DOUBLE -> Double.compare(Numbers.toDouble(left), Numbers.toDouble(right));
      case ProtocolConstants.DataType.UUID -> compareUuids(uuid(left), uuid(right));
      case TIMEUUID -> compareTimeUuids(uuid(left), uuid(right));
      default -> Arrays.compareUnsigned(Numbers.toArray(left), Numbers.toArray(right));
    };
  }

  static UUID uuid(ByteBuffer value) {
    return new UUID(value.getLong(value.position()), value.getLong(value.position() + Long.BYTES));
  }

  private static int compareUuids(UUID left, UUID right) {
    if (left.version() != right.version()) {
      return Integer.compare(left.version(), right.version());
    }
    int order =
        left.version() == 1
            ? Long.compare(left.timestamp(), right.timestamp())
            : Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
    return order != 0
        ? order
        : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
  }

  private static int compareTimeUuids(UUID left, UUID right) {
    int order = Long.compare(left.timestamp(), right.timestamp());
    return order != 0
        ? order
        : Long.compare(
            left.getLeastSignificantBits() ^ LOWER_SIGN_BITS,
            right.getLeastSignificantBits() ^ LOWER_SIGN_BITS);
  }
}
