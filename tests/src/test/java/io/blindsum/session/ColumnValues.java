package io.blindsum.session;

import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.MapType;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Seeded values for the columns of the {@link Twins}, which repeat so that tests of them often
 * hold.
 */
final class ColumnValues {
  private final Random random;
  private final RandomValues values;
  private final Map<String, DataType> types = new HashMap<>();
  private final Map<String, List<ByteBuffer>> favourites = new HashMap<>();

  ColumnValues(Random random, KeyspaceMetadata plain) {
    this.random = random;
    this.values = new RandomValues(random);
    for (String table : List.of("wide", "lookup")) {
      plain
          .getTable(table)
          .orElseThrow()
          .getColumns()
          .forEach((name, column) -> types.put(name.asCql(true), column.getType()));
    }
  }

  DataType typeOf(String column) {
    return types.get(column);
  }

  ByteBuffer nullable(String column) {
    return random.nextInt(8) == 0 ? null : value(column);
  }

  /** Mostly one of a few values. */
  ByteBuffer value(String column) {
    Supplier<ByteBuffer> fresh = () -> values.bytes(types.get(column));
    List<ByteBuffer> few =
        favourites.computeIfAbsent(column, name -> Stream.generate(fresh).limit(3).toList());
    return random.nextInt(column.equals("email") ? 20 : 4) == 0 ? fresh.get() : values.oneOf(few);
  }

  /** A key of a map, or an element of a list or a set. */
  ByteBuffer key(String column) {
    return half(column, 0);
  }

  /** A value of a map, or an element of a list or a set. */
  ByteBuffer element(String column) {
    return half(column, 1);
  }

  DataType keyType(String column) {
    return typeOf(column) instanceof MapType map ? map.getKeyType() : elementType(column);
  }

  DataType elementType(String column) {
    return typeOf(column) instanceof MapType map
        ? map.getValueType()
        : ((ContainerType) typeOf(column)).getElementType();
  }

  private ByteBuffer half(String column, int half) {
    List<ByteBuffer> parts = Values.elements(typeOf(column), value(column));
    if (parts.isEmpty()) {
      return values.bytes(half == 0 ? keyType(column) : elementType(column));
    }
    return typeOf(column) instanceof MapType
        ? parts.get(2 * random.nextInt(parts.size() / 2) + half)
        : values.oneOf(parts);
  }
}
