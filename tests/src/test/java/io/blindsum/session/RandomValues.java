package io.blindsum.session;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Seeded values of any CQL type, with the edges of each range well represented. */
final class RandomValues {
  static final List<String> SCALAR_TYPES =
      List.of(
          "ascii",
          "bigint",
          "blob",
          "boolean",
          "date",
          "decimal",
          "double",
          "duration",
          "float",
          "inet",
          "int",
          "smallint",
          "text",
          "time",
          "timestamp",
          "timeuuid",
          "tinyint",
          "uuid",
          "varint");

  private static final List<String> FRAGMENTS =
      List.of("a", "Z", " ", "'", "\"", "\\", "?", ":x", ";", "--", "/*", "$", "\n", "{", "null");
  private static final List<String> WIDE_FRAGMENTS = List.of("é", "漢", "🙂", "\u007f", "\t");

  private final Random random;

  RandomValues(Random random) {
    this.random = random;
  }

  static ByteBuffer encode(DataType type, Object value) {
    return CodecRegistry.DEFAULT.codecFor(type).encode(value, ProtocolVersion.V5);
  }

  static Object decode(DataType type, ByteBuffer value) {
    return value == null
        ? null
        : CodecRegistry.DEFAULT.codecFor(type).decode(value.duplicate(), ProtocolVersion.V5);
  }

  static String literal(DataType type, ByteBuffer value) {
    return CodecRegistry.DEFAULT.codecFor(type).format(decode(type, value));
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A value's bytes. Sets and maps come unsorted, as an application may send them. */
  ByteBuffer bytes(DataType type) {
    return encode(type, value(type));
  }

  private Object value(DataType type) {
    if (type instanceof ListType list) {
      return several(list.getElementType(), random.nextInt(4));
    } else if (type instanceof SetType set) {
      return new LinkedHashSet<>(several(set.getElementType(), random.nextInt(4)));
    } else if (type instanceof MapType map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      several(map.getKeyType(), random.nextInt(4))
          .forEach(key -> entries.put(key, value(map.getValueType())));
      return entries;
    } else if (type instanceof VectorType vector) {
      return CqlVector.newInstance(several(vector.getElementType(), vector.getDimensions()));
    } else if (type instanceof TupleType tuple) {
      return tuple.newValue(fields(tuple.getComponentTypes()));
    } else if (type instanceof UserDefinedType user) {
      return user.newValue(fields(user.getFieldTypes()));
    }
    return scalar(type.asCql(false, false));
  }

  private Object scalar(String type) {
    return switch (type) {
      case "ascii" -> text(FRAGMENTS);
      case "text" -> text(FRAGMENTS) + text(WIDE_FRAGMENTS);
      case "blob" -> ByteBuffer.wrap(array(random.nextInt(40)));
      case "boolean" -> random.nextBoolean();
      case "tinyint" -> (byte) integer(8);
      case "smallint" -> (short) integer(16);
      case "int" -> (int) integer(32);
      case "bigint" -> integer(64);
      case "varint" -> new BigInteger(array(1 + random.nextInt(10)));
      case "decimal" -> BigDecimal.valueOf(integer(50), random.nextInt(-2, 5));
      case "float" -> (float) real();
      case "double" -> real();
      case "date" -> LocalDate.ofEpochDay(integer(20));
      case "time" -> LocalTime.ofNanoOfDay(Math.floorMod(integer(64), 86_400_000_000_000L));
      case "timestamp" -> Instant.ofEpochMilli(integer(43));
      case "uuid" -> new UUID(random.nextLong(), random.nextLong());
      case "timeuuid" -> new UUID((integer(64) & ~0xf000L) | 0x1000L, random.nextLong());
      case "inet" -> decode(DataTypes.INET, ByteBuffer.wrap(array(random.nextBoolean() ? 4 : 16)));
      case "duration" -> {
        int sign = random.nextBoolean() ? 1 : -1;
        yield CqlDuration.newInstance(
            sign * random.nextInt(30),
            sign * random.nextInt(40),
            sign * random.nextLong(1, 1L << 50));
      }
      default -> throw new IllegalArgumentException(type);
    };
  }

  private long integer(int bits) {
    long largest = Long.MAX_VALUE >> (64 - bits);
    return random.nextInt(3) == 0
        ? oneOf(List.of(0L, 1L, -1L, largest, -largest - 1))
        : random.nextLong() >> random.nextInt(64 - bits, 64);
  }

  private double real() {
    return random.nextInt(4) == 0
        ? oneOf(List.of(0.0, -0.0, 0.1, 1e-30, 2.5))
        : random.nextGaussian() * Math.pow(10, random.nextInt(-5, 12));
  }

  private String text(List<String> fragments) {
    return Stream.generate(() -> oneOf(fragments)).limit(random.nextInt(6)).collect(joining());
  }

  private byte[] array(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private List<Object> several(DataType type, int count) {
    return Stream.generate(() -> value(type)).limit(count).toList();
  }

  private Object[] fields(List<DataType> types) {
    return types.stream().map(type -> random.nextInt(4) == 0 ? null : value(type)).toArray();
  }
}
