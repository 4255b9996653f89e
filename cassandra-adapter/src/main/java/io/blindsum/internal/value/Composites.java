package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How collections, tuples, user types and vectors lay out their parts. */
final class Composites {
  private Composites() {}

  /** Whether the type's values are a count followed by elements. */
  static boolean isCollection(DataType type) {
    return type instanceof ListType || type instanceof SetType || type instanceof MapType;
  }

  /** Whether the type's values are a row of fields, any of which may be null. */
  static boolean hasFields(DataType type) {
    return type instanceof TupleType || type instanceof UserDefinedType;
  }

  static List<DataType> fieldTypes(DataType type) {
    return type instanceof TupleType tuple
        ? tuple.getComponentTypes()
        : ((UserDefinedType) type).getFieldTypes();
  }

  /** The type of one of the {@link #elements}. */
  static DataType elementType(DataType type, int index) {
    if (type instanceof MapType map) {
      return index % 2 == 0 ? map.getKeyType() : map.getValueType();
    }
    return ((ContainerType) type).getElementType();
  }

  /** The elements of a list, set or vector, or a map's keys and values in turn. */
  static List<ByteBuffer> elements(DataType type, ByteBuffer value) {
    return elements(
        type,
        value,
        () -> {
          throw nullElement();
        });
  }

  /** The same for a value that a selector made, since only such a one can hold nulls. */
  static List<@Nullable ByteBuffer> elementsOrNulls(DataType type, ByteBuffer value) {
    return elements(type, value, () -> null);
  }

  private static List<ByteBuffer> elements(
      DataType type, ByteBuffer value, Supplier<@Nullable ByteBuffer> ifNull) {
    ByteBuffer input = value.slice();
    List<ByteBuffer> elements = new ArrayList<>();
    if (type instanceof VectorType vector) {
      int length = CqlTypes.packedLength(vector.getElementType());
      for (int i = 0; i < vector.getDimensions(); i++) {
        elements.add(take(type, input, length < 0 ? readVariableInteger(type, input) : length));
      }
    } else {
      long count = (long) readInt(type, input) * (type instanceof MapType ? 2 : 1);
      if (count < 0) {
        throw malformed(type);
      }
      for (long i = 0; i < count; i++) {
        int length = readInt(type, input);
        elements.add(length < 0 ? ifNull.get() : take(type, input, length));
      }
    }
    if (input.hasRemaining()) {
      throw malformed(type);
    }
    return elements;
  }

  /** The {@link #elements}, each changed by a function of its type and its bytes. */
  static List<ByteBuffer> mapElements(
      DataType type, ByteBuffer value, BiFunction<DataType, ByteBuffer, ByteBuffer> change) {
    List<ByteBuffer> elements = elements(type, value);
    for (int i = 0; i < elements.size(); i++) {
      elements.set(i, change.apply(elementType(type, i), elements.get(i)));
    }
    return elements;
  }

  /** One entry for each field of the type: null where the value holds null or ends early. */
  static List<@Nullable ByteBuffer> fields(DataType type, ByteBuffer value) {
    ByteBuffer input = value.slice();
    List<@Nullable ByteBuffer> fields = new ArrayList<>();
    for (int i = fieldTypes(type).size(); i > 0; i--) {
      int length = input.hasRemaining() ? readInt(type, input) : -1;
      fields.add(length < 0 ? null : take(type, input, length));
    }
    if (input.hasRemaining()) {
      throw malformed(type);
    }
    return fields;
  }

  /** The inverse of {@link #elements}. */
  static ByteBuffer packElements(DataType type, List<ByteBuffer> elements) {
    if (type instanceof VectorType vector) {
      return packVector(vector, elements);
    }
    return packCounted(type instanceof MapType ? elements.size() / 2 : elements.size(), elements);
  }

  static ByteBuffer packCounted(int count, List<? extends @Nullable ByteBuffer> parts) {
    return put(ByteBuffer.allocate(Integer.BYTES + size(parts)).putInt(count), parts);
  }

  static ByteBuffer packFields(List<? extends @Nullable ByteBuffer> fields) {
    return put(ByteBuffer.allocate(size(fields)), fields);
  }

  /** Reads Cassandra's unsigned integer whose first byte's leading ones count the other bytes. */
  static long readVariableInteger(DataType type, ByteBuffer input) {
    byte first = take(type, input, 1).get();
    int extraBytes = Integer.numberOfLeadingZeros(~first & 0xff) - 24;
    ByteBuffer rest = take(type, input, extraBytes);
    long result = first & (0xff >> extraBytes);
    while (rest.hasRemaining()) {
      result = (result << 8) | (rest.get() & 0xff);
    }
    return result;
  }

  /** The inverse of {@link #readVariableInteger}. Drivers before 4.19 have none to call. */
  private static void putVariableInteger(int value, ByteBuffer output) {
    int extraBytes = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value | 1)) / 7;
    output.put((byte) (~(0xff >> extraBytes) | ((long) value >> (8 * extraBytes))));
    for (int i = extraBytes - 1; i >= 0; i--) {
      output.put((byte) (value >> (8 * i)));
    }
  }

  static InvalidValueException malformed(DataType type) {
    return new InvalidValueException(
        "the bytes are not a well-formed " + CqlTypes.canonicalName(type));
  }

  static InvalidValueException nullElement() {
    return new InvalidValueException("null is not supported inside a collection or a vector");
  }

  /** Lists the fields that exist, since the name that was given may be somebody's data. */
  static InvalidValueException unknownField(UserDefinedType type) {
    return new InvalidValueException(
        "unknown field: type " + type.getName().asCql(true) + " has only " + type.getFieldNames());
  }

  private static ByteBuffer packVector(VectorType type, List<ByteBuffer> elements) {
    if (elements.size() != type.getDimensions()) {
      throw new InvalidValueException(
          "a " + CqlTypes.canonicalName(type) + " needs " + type.getDimensions() + " elements");
    }
    int length = CqlTypes.packedLength(type.getElementType());
    ByteBuffer output = ByteBuffer.allocate(size(elements) + elements.size());
    for (ByteBuffer element : elements) {
      if (length < 0) {
        putVariableInteger(element.remaining(), output);
      } else if (element.remaining() != length) {
        throw nullElement();
      }
      output.put(element.duplicate());
    }
    return output.flip();
  }

  private static int size(List<? extends @Nullable ByteBuffer> parts) {
    int size = 0;
    for (ByteBuffer part : parts) {
      size = Math.addExact(size, Integer.BYTES + (part == null ? 0 : part.remaining()));
    }
    return size;
  }

  private static ByteBuffer put(ByteBuffer output, List<? extends @Nullable ByteBuffer> parts) {
    for (ByteBuffer part : parts) {
      if (part == null) {
        output.putInt(-1);
      } else {
        output.putInt(part.remaining()).put(part.duplicate());
      }
    }
    return output.flip();
  }

  private static int readInt(DataType type, ByteBuffer input) {
    if (input.remaining() < Integer.BYTES) {
      throw malformed(type);
    }
    return input.getInt();
  }

  private static ByteBuffer take(DataType type, ByteBuffer input, long length) {
    if (length < 0 || length > input.remaining()) {
      throw malformed(type);
    }
    ByteBuffer part = input.slice(input.position(), (int) length);
    input.position(input.position() + (int) length);
    return part;
  }
}
