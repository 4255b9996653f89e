package io.blindsum.session;

import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import io.blindsum.internal.value.Numbers;
import io.blindsum.internal.value.ValueText;
import io.blindsum.internal.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Values that Cassandra takes for one clustering key, though their bytes differ. */
final class EqualKeys {
  private EqualKeys() {}

  /** The same value in other bytes, if its type has any. */
  static ByteBuffer respell(DataType type, ByteBuffer value, Random random) {
    if (value == null) {
      return null;
    } else if (type instanceof TupleType || type instanceof UserDefinedType) {
      List<DataType> types =
          type instanceof TupleType tuple
              ? tuple.getComponentTypes()
              : ((UserDefinedType) type).getFieldTypes();
      List<ByteBuffer> fields = new ArrayList<>();
      Values.fields(type, value)
          .forEach(field -> fields.add(respell(types.get(fields.size()), field, random)));
      while (fields.size() > 1 && fields.get(fields.size() - 1) == null && random.nextBoolean()) {
        fields.remove(fields.size() - 1);
      }
      return Values.packFields(fields);
    } else if (ValueText.isComposite(type)) {
      List<ByteBuffer> elements = new ArrayList<>();
      for (ByteBuffer element : Values.elements(type, value)) {
        DataType elementType =
            type instanceof MapType map
                ? (elements.size() % 2 == 0 ? map.getKeyType() : map.getValueType())
                : ((ContainerType) type).getElementType();
        elements.add(respell(elementType, element, random));
      }
      if (type instanceof VectorType) {
        return Values.collect(type, elements);
      }
      return Values.pack(elements).putInt(0, value.getInt(value.position())); // In the same order.
    }
    return switch (type.asCql(false, false)) {
      case "boolean" ->
          Numbers.of(value.get(value.position()) == 0 ? 0 : random.nextInt(1, 256), 1);
      case "varint" ->
          ByteBuffer.allocate(value.remaining() + 1)
              .put((byte) (value.get(value.position()) >> 7))
              .put(value.duplicate())
              .flip();
      case "decimal" -> {
        BigDecimal number = (BigDecimal) RandomValues.decode(type, value);
        yield Numbers.of(number.setScale(number.scale() + random.nextInt(1, 4)));
      }
      case "float" ->
          Float.isNaN(value.getFloat(value.position()))
              ? Numbers.of(0xff800001 + random.nextInt(99), 4)
              : value;
      case "double" ->
          Double.isNaN(value.getDouble(value.position()))
              ? Numbers.of(-1L - random.nextInt(99), 8)
              : value;
      default -> value;
    };
  }

  /** A few values of a type, each in several spellings. */
  static List<ByteBuffer> of(DataType type, int count, Random random) {
    RandomValues values = new RandomValues(random);
    List<ByteBuffer> keys = new ArrayList<>();
    while (keys.size() < 2 * count) {
      ByteBuffer value = Values.canonical(type, values.bytes(type));
      if (keys.isEmpty() && (type.equals(DataTypes.FLOAT) || type.equals(DataTypes.DOUBLE))) {
        value =
            type.equals(DataTypes.FLOAT)
                ? Numbers.ofFloat(Float.NaN)
                : Numbers.ofDouble(Double.NaN);
      }
      if (value.hasRemaining()) {
        keys.addAll(List.of(value, respell(type, value, random)));
      }
    }
    return keys;
  }
}
