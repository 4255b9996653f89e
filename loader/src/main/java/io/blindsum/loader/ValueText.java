package io.blindsum.loader;

import static io.blindsum.loader.internal.value.CompositeParser.isComposite;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Values;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells CQL values so that a load reads them back exactly. Thread-safe. */
public final class ValueText {
  /** A decimal can have a scale of two billion, which nobody wants written out. */
  private static final int MAX_PLAIN_SCALE = 400;

  private ValueText() {}

  /**
   * The value as text, or null for a null. Numbers have no thousands marks, dates and times follow
   * ISO 8601, a blob is {@code 0x} and hex digits, and collections, tuples, user types and vectors
   * are JSON. The buffer's position does not move.
   */
  public static @Nullable String text(DataType type, @Nullable ByteBuffer value) {
    if (value == null
        || (!value.hasRemaining() && !CqlTypes.isText(type) && !type.equals(DataTypes.BLOB))) {
      return null;
    } else if (isComposite(type)) {
      return composite(type, value);
    }
    Object decoded =
        CodecRegistry.DEFAULT.codecFor(type).decode(value.duplicate(), ProtocolVersion.DEFAULT);
    if (decoded instanceof BigDecimal number
        && Math.abs((long) number.scale()) <= MAX_PLAIN_SCALE) {
      return number.toPlainString();
    } else if (decoded instanceof ByteBuffer blob) {
      byte[] bytes = new byte[blob.remaining()];
      blob.get(bytes);
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (decoded instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (decoded instanceof InetAddress address) {
      return address.getHostAddress();
    }
    return requireNonNull(decoded).toString();
  }

  /** The value as JSON. Numbers keep every digit; NaN and the infinities are strings. */
  public static String json(DataType type, @Nullable ByteBuffer value) {
    String text = text(type, value);
    if (text == null) {
      return "null";
    }
    boolean bare =
        isNumber(type)
            ? Character.isDigit(text.charAt(text.length() - 1))
            : isComposite(type) || type.equals(DataTypes.BOOLEAN);
    return bare ? text : Json.quote(text);
  }

  static boolean isNumber(DataType type) {
    return CqlTypes.isNumeric(type) || type.equals(DataTypes.COUNTER);
  }

  private static String composite(DataType type, ByteBuffer value) {
    boolean object = type instanceof MapType || type instanceof UserDefinedType;
    StringJoiner parts = new StringJoiner(",", object ? "{" : "[", object ? "}" : "]");
    if (type instanceof MapType map) {
      List<ByteBuffer> elements = Values.elements(type, value);
      for (int i = 0; i < elements.size(); i += 2) {
        String key = json(map.getKeyType(), elements.get(i));
        String member = json(map.getValueType(), elements.get(i + 1));
        parts.add((key.startsWith("\"") ? key : Json.quote(key)) + ":" + member);
      }
    } else if (type instanceof ContainerType container) {
      Values.elements(type, value).forEach(e -> parts.add(json(container.getElementType(), e)));
    } else {
      List<@Nullable ByteBuffer> fields = Values.fields(type, value);
      for (int i = 0; i < fields.size(); i++) {
        parts.add(
            type instanceof UserDefinedType user
                ? Json.key(user.getFieldNames().get(i))
                    + ":"
                    + json(user.getFieldTypes().get(i), fields.get(i))
                : json(((TupleType) type).getComponentTypes().get(i), fields.get(i)));
      }
    }
    return parts.toString();
  }
}
