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
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.shaded.guava.common.net.InetAddresses;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.internal.cql.Term;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** The text form of scalar values, which literals and JSON strings share. */
final class Scalars {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** The types for which an empty string stands for a value of no bytes. */
  private static final Set<DataType> EMPTIABLE =
      Set.of(
          DataTypes.BIGINT,
          DataTypes.DECIMAL,
          DataTypes.DOUBLE,
          DataTypes.FLOAT,
          DataTypes.INET,
          DataTypes.INT,
          DataTypes.TIMESTAMP,
          DataTypes.TIMEUUID,
          DataTypes.UUID,
          DataTypes.VARINT);

  private Scalars() {}

  static ByteBuffer parse(DataType type, String text) {
    if (text.isEmpty() && EMPTIABLE.contains(type)) {
      return ByteBuffer.allocate(0);
    }
    ByteBuffer value;
    try {
      value = parseOrThrow(type, text);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException quotesTheValue) {
      throw invalid(type);
    }
    Validation.check(type, value);
    return value;
  }

  /** A constant's text, with the words that may have any case spelt as the parsers want them. */
  static String textOf(Term.Constant constant) {
    String text = constant.text();
    return switch (constant.kind()) {
      case HEX -> text.toLowerCase(Locale.ROOT);
      case FLOAT ->
          Character.isLetter(text.charAt(text.length() - 1))
              ? text.toLowerCase(Locale.ROOT).replace("nan", "NaN").replace("infinity", "Infinity")
              : text;
      default -> text;
    };
  }

  static ByteBuffer of(UUID uuid) {
    return ByteBuffer.allocate(2 * Long.BYTES)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .flip();
  }

  static InvalidValueException invalid(DataType type) {
    String hint = type.equals(DataTypes.INET) ? " (host names are not looked up)" : "";
    return new InvalidValueException(
        "the value is not a valid " + CqlTypes.canonicalName(type) + hint);
  }

  private static ByteBuffer parseOrThrow(DataType type, String text) {
    return switch (type.getProtocolCode()) {
      case ASCII, VARCHAR -> ByteBuffer.wrap(text.getBytes(UTF_8));
      case BLOB -> {
        require(text.startsWith("0x"), type);
        yield ByteBuffer.wrap(HexFormat.of().parseHex(text, 2, text.length()));
      }
      case BOOLEAN -> {
        boolean value = text.equalsIgnoreCase("true");
        require(value || text.isEmpty() || text.equalsIgnoreCase("false"), type);
        yield Numbers.of(value ? 1 : 0, 1);
      }
      case TINYINT -> Numbers.of(Byte.parseByte(text), Byte.BYTES);
      case SMALLINT -> Numbers.of(Short.parseShort(text), Short.BYTES);
      case INT -> Numbers.of(Integer.parseInt(text), Integer.BYTES);
      case BIGINT -> Numbers.of(Long.parseLong(text), Long.BYTES);
      case VARINT -> Numbers.of(new BigInteger(text));
      case DECIMAL -> Numbers.of(new BigDecimal(text));
      case FLOAT -> Numbers.ofFloat(Float.parseFloat(text));
      case DOUBLE -> Numbers.ofDouble(Double.parseDouble(text));
      case DATE -> Temporals.parseDate(text);
      case TIME -> Numbers.of(Temporals.parseTime(text), Long.BYTES);
      case TIMESTAMP -> Numbers.of(Temporals.parseTimestamp(text), Long.BYTES);
      case ProtocolConstants.DataType.UUID, TIMEUUID -> {
        require(UUID_TEXT.matcher(text).matches(), type);
        yield of(UUID.fromString(text));
      }
      // Cassandra would resolve a host name, but a look-up would send the value to a name server.
      case INET -> ByteBuffer.wrap(InetAddresses.forString(text).getAddress());
      case DURATION ->
          requireNonNull(TypeCodecs.DURATION.encode(CqlDuration.from(text), ProtocolVersion.V5));
      default -> throw Validation.unsupported(type);
    };
  }

  private static void require(boolean condition, DataType type) {
    if (!condition) {
      throw invalid(type);
    }
  }
}
