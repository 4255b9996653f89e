package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The bytes by which the server tells the values of a key apart. Each method that takes a value
 * throws an {@link InvalidValueException} if Cassandra would reject it.
 */
public final class KeyForms {
  private static final Set<DataType> SCALARS_WITH_SPELLINGS =
      Set.of(
          DataTypes.BOOLEAN,
          DataTypes.VARINT,
          DataTypes.DECIMAL,
          DataTypes.FLOAT,
          DataTypes.DOUBLE);

  private KeyForms() {}

  /** Whether the server may store other bytes than it was sent. */
  public static boolean isRebuilt(DataType type) {
    return Composites.isCollection(type);
  }

  /** Whether different bytes can be one clustering key. */
  public static boolean hasSpellings(DataType type) {
    return ValueText.isComposite(type) || SCALARS_WITH_SPELLINGS.contains(type);
  }

  /** The bytes that the server stores for a value that is bound. */
  public static ByteBuffer storedForm(DataType type, ByteBuffer value) {
    Validation.check(type, value);
    return isRebuilt(type) ? rebuild(type, value) : value;
  }

  /** Bytes that are the same for two values just if they give one clustering key. */
  public static ByteBuffer normalForm(DataType type, ByteBuffer value) {
    return respell(type, storedForm(type, value));
  }

  /** The server decodes a collection down to its tuples, sorts it and encodes it again. */
  private static ByteBuffer rebuild(DataType type, ByteBuffer value) {
    if (value.hasRemaining() && ValueText.isComposite(type) && !Composites.hasFields(type)) {
      return Values.collect(type, Composites.mapElements(type, value, KeyForms::rebuild));
    }
    int start = value.position();
    boolean standsForIpv4 =
        type.equals(DataTypes.INET)
            && value.remaining() == 16
            && value.getLong(start) == 0
            && value.getInt(start + 8) == 0xffff;
    return standsForIpv4 ? value.slice(start + 12, 4) : Values.asElement(type, value);
  }

  private static ByteBuffer respell(DataType type, ByteBuffer value) {
    if (!value.hasRemaining() || CqlTypes.isNative(type)) {
      return Values.unique(type, value);
    } else if (!Composites.hasFields(type)) {
      return Composites.packElements(type, Composites.mapElements(type, value, KeyForms::respell));
    }
    List<@Nullable ByteBuffer> fields = new ArrayList<>();
    int end = 1; // Nulls at the end are dropped, since a user type may gain fields.
    for (ByteBuffer field : Composites.fields(type, value)) {
      fields.add(
          field == null ? null : respell(Composites.fieldTypes(type).get(fields.size()), field));
      end = field == null ? end : fields.size();
    }
    return Composites.packFields(fields.subList(0, end));
  }
}
