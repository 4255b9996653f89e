package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.shaded.guava.common.net.InetAddresses;
import io.blindsum.internal.cql.Term;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of primary keys, as the server reads, stores and tells them apart. */
public final class KeyValues {
  private KeyValues() {}

  /**
   * Returns bytes that are the same for two values just if they give one clustering key.
   *
   * @throws InvalidValueException if Cassandra would reject the value
   */
  public static ByteBuffer normalForm(DataType type, ByteBuffer value) {
    Validation.check(type, value);
    return normalForm(type, value, Composites.isCollection(type));
  }

  /**
   * The server rebuilds a collection down to its tuples, which sorts it and shortens an IPv6
   * address that stands for an IPv4 one.
   */
  private static ByteBuffer normalForm(DataType type, ByteBuffer value, boolean rebuilt) {
    if (!value.hasRemaining()) {
      return value;
    } else if (Composites.hasFields(type)) {
      List<@Nullable ByteBuffer> fields = new ArrayList<>();
      int end = 1; // Nulls at the end are dropped, since a user type may gain fields.
      for (ByteBuffer field : Composites.fields(type, value)) {
        fields.add(
            field == null
                ? null
                : normalForm(Composites.fieldTypes(type).get(fields.size()), field, false));
        end = field == null ? end : fields.size();
      }
      return Composites.packFields(fields.subList(0, end));
    } else if (!CqlTypes.isNative(type)) {
      List<ByteBuffer> elements = new ArrayList<>();
      Composites.elements(type, value)
          .forEach(
              each ->
                  elements.add(
                      normalForm(Composites.elementType(type, elements.size()), each, rebuilt)));
      return rebuilt ? Values.collect(type, elements) : Composites.packElements(type, elements);
    }
    int start = value.position();
    boolean mapped =
        rebuilt
            && type.equals(DataTypes.INET)
            && value.remaining() == 16
            && value.getLong(start) == 0
            && value.getInt(start + 8) == 0xffff;
    return mapped ? value.slice(start + 12, 4) : Values.unique(type, value);
  }

  /** Whether a type has a timestamp in it, or is one. */
  public static boolean hasTimestamp(DataType type) {
    if (Composites.hasFields(type)) {
      return Composites.fieldTypes(type).stream().anyMatch(KeyValues::hasTimestamp);
    } else if (ValueText.isComposite(type)) {
      return hasTimestamp(Composites.elementType(type, 0))
          || hasTimestamp(Composites.elementType(type, 1));
    }
    return type.equals(DataTypes.TIMESTAMP);
  }

  /**
   * Whether a term takes the server to evaluate: it has an operator, a function that the client
   * lacks, a timestamp in the server's time zone, or the name of a host.
   */
  public static boolean needsServer(Term term, DataType type) {
    boolean timed = hasTimestamp(type) || !term.find(Term.Call.class).isEmpty();
    return term.find(Term.class).stream()
        .anyMatch(
            part ->
                part instanceof Term.Arithmetic
                    || part instanceof Term.Negation
                    || part instanceof Term.Cast
                    || (part instanceof Term.Call call
                        && NativeFunction.find(call.nativeName(), type).isEmpty())
                    || (part instanceof Term.Constant constant
                        && constant.kind() == Term.Constant.ConstantKind.STRING
                        && ((timed && Temporals.isLocalTimestamp(constant.text()))
                            || (part.equals(term)
                                && type.equals(DataTypes.INET)
                                && !InetAddresses.isInetAddress(constant.text())))));
  }

  /** The timestamps in a JSON value that are in the server's time zone. */
  public static List<String> localTimestamps(String json) {
    List<String> found = new ArrayList<>();
    collect(JsonReader.parse(json), found);
    return found;
  }

  private static void collect(@Nullable Object json, List<String> found) {
    if (json instanceof Map<?, ?> object) {
      collect(object.keySet(), found);
      collect(object.values(), found);
    } else if (json instanceof Collection<?> elements) {
      elements.forEach(each -> collect(each, found));
    } else if (json instanceof String text && Temporals.isLocalTimestamp(text)) {
      found.add(text);
    } else if (json instanceof String text && text.strip().matches("(?s)[\\[{].*")) {
      try {
        collect(JsonReader.parse(text), found); // A composite value may stand in a string.
      } catch (InvalidValueException ordinaryText) {
        // It holds no timestamp.
      }
    }
  }
}
