package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds elements, fields and slices in valid values. */
public final class Parts {
  private Parts() {}

  /** The type of what stands in brackets after a collection. */
  public static DataType keyType(DataType collection) {
    return collection instanceof ListType
        ? DataTypes.INT
        : CqlTypes.frozen(Composites.elementType(collection, 0));
  }

  /** The type of a list's or a set's elements, or of a map's values. */
  public static DataType valueType(DataType collection) {
    return CqlTypes.frozen(Composites.elementType(collection, 1));
  }

  /** Whether a type is a list, a set or a map. */
  public static boolean isCollection(DataType type) {
    return Composites.isCollection(type);
  }

  /**
   * The position of a user type's field.
   *
   * @throws InvalidValueException if there is no such field
   */
  public static int fieldIndex(DataType type, CqlIdentifier field) {
    if (!(type instanceof UserDefinedType user)) {
      throw new InvalidValueException("a " + CqlTypes.canonicalName(type) + " has no fields");
    } else if (!user.getFieldNames().contains(field)) {
      throw Composites.unknownField(user);
    }
    return user.getFieldNames().indexOf(field);
  }

  public static DataType fieldType(DataType type, int index) {
    return CqlTypes.frozen(Composites.fieldTypes(type).get(index));
  }

  /** A map's value for a key, a set's element that equals it, or a list's at that index. */
  public static @Nullable ByteBuffer element(DataType type, ByteBuffer collection, ByteBuffer key) {
    List<ByteBuffer> elements = Composites.elements(type, collection);
    if (type instanceof ListType) {
      long index = Numbers.toLong(key);
      return index < elements.size() ? elements.get((int) index) : null;
    }
    int width = widthOf(type);
    for (int i = 0; i < elements.size(); i += width) {
      if (Order.compare(Composites.elementType(type, 0), elements.get(i), key) == 0) {
        return elements.get(i + width - 1);
      }
    }
    return null;
  }

  /** The entries of a set or a map between two keys, of which a null is no bound. */
  public static @Nullable ByteBuffer slice(
      DataType type, ByteBuffer collection, @Nullable ByteBuffer from, @Nullable ByteBuffer to) {
    List<ByteBuffer> elements = Composites.elements(type, collection);
    DataType keys = Composites.elementType(type, 0);
    List<ByteBuffer> kept = new ArrayList<>();
    int width = widthOf(type);
    for (int i = 0; i < elements.size(); i += width) {
      if ((from == null || Order.compare(keys, elements.get(i), from) >= 0)
          && (to == null || Order.compare(keys, elements.get(i), to) <= 0)) {
        kept.addAll(elements.subList(i, i + width));
      }
    }
    return kept.isEmpty() && CqlTypes.isMultiCell(type)
        ? null
        : Composites.packElements(type, kept);
  }

  /** The number of a collection's elements or entries. */
  public static int size(ByteBuffer collection) {
    return collection.getInt(collection.position());
  }

  /** Whether a list or a set has this element, or a map this value. */
  public static boolean contains(DataType type, ByteBuffer collection, ByteBuffer wanted) {
    List<ByteBuffer> elements = Composites.elements(type, collection);
    DataType values = Composites.elementType(type, 1);
    // In a frozen collection Cassandra compares Java's objects, so there 1.0 is not 1.00.
    boolean byBytes =
        !CqlTypes.isMultiCell(type)
            && !values.equals(DataTypes.FLOAT)
            && !values.equals(DataTypes.DOUBLE);
    int width = widthOf(type);
    for (int i = width - 1; i < elements.size(); i += width) {
      ByteBuffer element = elements.get(i);
      if (Order.compare(values, element, wanted) == 0
          && (!byBytes
              || Values.asElement(values, element).equals(Values.asElement(values, wanted)))) {
        return true;
      }
    }
    return false;
  }

  private static int widthOf(DataType type) {
    return type instanceof MapType ? 2 : 1;
  }
}
