package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns parsed JSON into CQL bytes, taking the same forms for each type as Cassandra. */
final class JsonReader {
  static final ObjectMapper MAPPER = new ObjectMapper();

  private JsonReader() {}

  static @Nullable Object parse(String json) {
    try {
      return MAPPER.readValue(json, Object.class);
    } catch (IOException quotesTheDocument) {
      throw malformed();
    }
  }

  static InvalidValueException malformed() {
    return new InvalidValueException("the text is not valid JSON");
  }

  static @Nullable ByteBuffer encodeOrNull(DataType type, @Nullable Object json) {
    return json == null ? null : encode(type, json);
  }

  private static ByteBuffer encode(DataType type, Object json) {
    if (CqlTypes.isNative(type)) {
      return scalar(type, json);
    }
    // A composite value may be a string that holds JSON, which is how a map's keys are written.
    Object parsed = json instanceof String text ? parse(text) : json;
    boolean takesObject = type instanceof MapType || type instanceof UserDefinedType;
    if (takesObject && parsed instanceof Map<?, ?> object) {
      return type instanceof UserDefinedType user ? userValue(user, object) : map(type, object);
    } else if (!takesObject && parsed instanceof List<?> array) {
      return type instanceof TupleType tuple ? tuple(tuple, array) : collection(type, array);
    }
    throw wrongKind(type);
  }

  private static ByteBuffer scalar(DataType type, Object json) {
    if (json instanceof String text) {
      if (text.isEmpty() && type.equals(DataTypes.VARINT)) {
        throw Scalars.invalid(type);
      }
      return Scalars.parse(type, text);
    } else if (json instanceof Number number && type.equals(DataTypes.FLOAT)) {
      return Numbers.ofFloat(number.floatValue());
    } else if (json instanceof Number number && type.equals(DataTypes.DOUBLE)) {
      return Numbers.ofDouble(number.doubleValue());
    } else if ((json instanceof Number && CqlTypes.isNumeric(type))
        || (json instanceof Boolean && type.equals(DataTypes.BOOLEAN))
        || (json instanceof Long && type.equals(DataTypes.TIMESTAMP))) {
      return Scalars.parse(type, json.toString());
    }
    throw wrongKind(type);
  }

  private static ByteBuffer map(DataType type, Map<?, ?> object) {
    List<@Nullable Object> keysAndValues = new ArrayList<>();
    for (Map.Entry<?, ?> member : object.entrySet()) {
      keysAndValues.add(member.getKey());
      keysAndValues.add(member.getValue());
    }
    return collection(type, keysAndValues);
  }

  private static ByteBuffer collection(DataType type, List<?> array) {
    List<ByteBuffer> elements = new ArrayList<>();
    for (Object element : array) {
      if (element == null) {
        throw Composites.nullElement();
      }
      elements.add(encode(Composites.elementType(type, elements.size()), element));
    }
    return Values.collect(type, elements);
  }

  private static ByteBuffer tuple(TupleType type, List<?> array) {
    List<DataType> types = type.getComponentTypes();
    if (array.size() != types.size()) {
      throw new InvalidValueException(
          "a " + CqlTypes.canonicalName(type) + " needs " + types.size() + " elements");
    }
    List<@Nullable ByteBuffer> fields = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      fields.add(encodeOrNull(types.get(i), array.get(i)));
    }
    return Composites.packFields(fields);
  }

  private static ByteBuffer userValue(UserDefinedType type, Map<?, ?> object) {
    @Nullable ByteBuffer[] fields = new ByteBuffer[type.getFieldTypes().size()];
    for (Map.Entry<?, ?> member : object.entrySet()) {
      int index = type.getFieldNames().indexOf(Json.identifier(String.valueOf(member.getKey())));
      if (index < 0) {
        throw Composites.unknownField(type);
      }
      fields[index] = encodeOrNull(type.getFieldTypes().get(index), member.getValue());
    }
    return Composites.packFields(Arrays.asList(fields));
  }

  private static InvalidValueException wrongKind(DataType type) {
    return new InvalidValueException(
        "this kind of JSON value cannot be a " + CqlTypes.canonicalName(type));
  }
}
