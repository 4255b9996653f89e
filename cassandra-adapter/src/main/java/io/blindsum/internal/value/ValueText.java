package io.blindsum.internal.value;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells valid CQL values, as text and as JSON. No method moves a buffer's position. */
public enum ValueText {
  /** Character for character as SELECT JSON does. */
  CASSANDRA(" "),

  /**
   * So that a load reads them back exactly: numbers have all their digits and no exponent, times
   * follow ISO 8601, NaN and the infinities are strings, and a value of no bytes is null.
   */
  EXPORT("");

  /** A decimal can have a scale of two billion, which nobody wants written out. */
  private static final int MAX_PLAIN_SCALE = 400;

  private final String space;

  ValueText(String space) {
    this.space = space;
  }

  public static boolean isNumber(DataType type) {
    return CqlTypes.isNumeric(type) || type.equals(DataTypes.COUNTER);
  }

  /** A scalar with no quotes, any other value as JSON, and null for a null. */
  public @Nullable String text(DataType type, @Nullable ByteBuffer value) {
    if (value == null || (this == EXPORT && Values.isEmptyScalar(type, value))) {
      return null;
    }
    return isComposite(type) ? composite(type, value) : scalar(type, value);
  }

  public String json(DataType type, @Nullable ByteBuffer value) {
    String text = text(type, value);
    if (text == null) {
      return "null";
    } else if (isNumber(type) && (text.equals("NaN") || text.endsWith("Infinity"))) {
      return this == EXPORT ? Json.quote(text) : "null";
    }
    boolean bare = isComposite(type) || isNumber(type) || type.equals(DataTypes.BOOLEAN);
    return bare && !text.isEmpty() ? text : Json.quote(text);
  }

  /** Whether a type is a collection, a vector, a tuple or a user type. */
  public static boolean isComposite(DataType type) {
    return type instanceof ContainerType || type instanceof MapType || Composites.hasFields(type);
  }

  private String composite(DataType type, ByteBuffer value) {
    boolean object = type instanceof MapType || type instanceof UserDefinedType;
    StringJoiner parts = new StringJoiner("," + space, object ? "{" : "[", object ? "}" : "]");
    if (type instanceof MapType map) {
      List<@Nullable ByteBuffer> elements = Composites.elementsOrNulls(type, value);
      for (int i = 0; i < elements.size(); i += 2) {
        String key = json(map.getKeyType(), elements.get(i));
        String member = json(map.getValueType(), elements.get(i + 1));
        parts.add((key.startsWith("\"") ? key : Json.quote(key)) + ":" + space + member);
      }
    } else if (type instanceof ContainerType container) {
      Composites.elementsOrNulls(type, value)
          .forEach(each -> parts.add(json(container.getElementType(), each)));
    } else {
      List<@Nullable ByteBuffer> fields = Composites.fields(type, value);
      for (int i = 0; i < fields.size(); i++) {
        String name =
            type instanceof UserDefinedType user
                ? Json.key(user.getFieldNames().get(i)) + ":" + space
                : "";
        parts.add(name + json(Composites.fieldTypes(type).get(i), fields.get(i)));
      }
    }
    return parts.toString();
  }

  private String scalar(DataType type, ByteBuffer value) {
    if (type.equals(DataTypes.BLOB)
        || type.getProtocolCode() == ProtocolConstants.DataType.CUSTOM) {
      return "0x" + HexFormat.of().formatHex(Numbers.toArray(value));
    } else if (!value.hasRemaining()) {
      return "";
    } else if (type.equals(DataTypes.DECIMAL)) {
      BigDecimal number = Numbers.toBigDecimal(value);
      return this == EXPORT && Math.abs((long) number.scale()) <= MAX_PLAIN_SCALE
          ? number.toPlainString()
          : number.toString();
    } else if (type.equals(DataTypes.TIME) && this == CASSANDRA) {
      return Temporals.printTime(Numbers.toLong(value));
    }
    Object decoded =
        CodecRegistry.DEFAULT.codecFor(type).decode(value.duplicate(), ProtocolVersion.V5);
    if (decoded instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (decoded instanceof Instant instant && this == CASSANDRA) {
      return Temporals.printTimestamp(instant.toEpochMilli());
    }
    return decoded instanceof InetAddress address
        ? address.getHostAddress()
        : requireNonNull(decoded).toString();
  }
}
