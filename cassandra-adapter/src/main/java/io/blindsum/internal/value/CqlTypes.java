package io.blindsum.internal.value;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.internal.core.metadata.schema.ShallowUserDefinedType;
import com.datastax.oss.driver.internal.core.type.DataTypeHelper;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.result.RawType;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads, names and classifies CQL types. */
public final class CqlTypes {
  private static final Map<String, DataType> NATIVE_TYPES = nativeTypes();

  /** The driver's Java classes whose names are no CQL type, in lower case. */
  private static final Map<String, String> JAVA_CLASSES =
      Map.ofEntries(
          Map.entry("string", "text"),
          Map.entry("byte", "tinyint"),
          Map.entry("short", "smallint"),
          Map.entry("integer", "int"),
          Map.entry("long", "bigint"),
          Map.entry("biginteger", "varint"),
          Map.entry("bigdecimal", "decimal"),
          Map.entry("instant", "timestamp"),
          Map.entry("localdate", "date"),
          Map.entry("localtime", "time"),
          Map.entry("bytebuffer", "blob"),
          Map.entry("inetaddress", "inet"),
          Map.entry("cqlduration", "duration"));

  private CqlTypes() {}

  /** The canonical names of the types that take no parameters. */
  public static List<String> nativeNames() {
    return NATIVE_TYPES.values().stream().map(CqlTypes::canonicalName).distinct().toList();
  }

  /** The CQL type that someone means who writes a Java class's simple name, in any case. */
  public static Optional<String> nameForJavaClass(String word) {
    return Optional.ofNullable(JAVA_CLASSES.get(word.toLowerCase(Locale.ROOT)));
  }

  /**
   * Reads a type as CREATE TABLE writes it. Any name that is not built in is taken for a user type
   * and has no fields until {@link #resolve} gives it some.
   *
   * @throws InvalidValueException if the text is not a type
   */
  public static DataType parse(String text) {
    return new TypeParser(text).parse();
  }

  /**
   * Replaces each user type in {@code type} by its current definition.
   *
   * @throws InvalidValueException if {@code userTypes} lacks one
   */
  public static DataType resolve(
      DataType type, Function<CqlIdentifier, Optional<UserDefinedType>> userTypes) {
    if (type instanceof UserDefinedType user) {
      String name = user.getName().asCql(true);
      String hint = nameForJavaClass(name).map(meant -> ". Did you mean " + meant + "?").orElse("");
      return userTypes
          .apply(user.getName())
          .orElseThrow(() -> new InvalidValueException("the keyspace has no type " + name + hint))
          .copy(user.isFrozen());
    } else if (type instanceof ListType list) {
      return DataTypes.listOf(resolve(list.getElementType(), userTypes), list.isFrozen());
    } else if (type instanceof SetType set) {
      return DataTypes.setOf(resolve(set.getElementType(), userTypes), set.isFrozen());
    } else if (type instanceof MapType map) {
      return DataTypes.mapOf(
          resolve(map.getKeyType(), userTypes),
          resolve(map.getValueType(), userTypes),
          map.isFrozen());
    } else if (type instanceof TupleType tuple) {
      return DataTypes.tupleOf(
          tuple.getComponentTypes().stream()
              .map(component -> resolve(component, userTypes))
              .toArray(DataType[]::new));
    } else if (type instanceof VectorType vector) {
      return DataTypes.vectorOf(
          resolve(vector.getElementType(), userTypes), vector.getDimensions());
    }
    return type;
  }

  /** The user types in a type, those in their fields included, each once. */
  public static Collection<UserDefinedType> userTypes(DataType type) {
    Map<CqlIdentifier, UserDefinedType> found = new LinkedHashMap<>();
    collectUserTypes(type, found);
    return found.values();
  }

  private static void collectUserTypes(DataType type, Map<CqlIdentifier, UserDefinedType> found) {
    List<DataType> inner = List.of();
    if (type instanceof UserDefinedType user && found.putIfAbsent(user.getName(), user) == null) {
      inner = user instanceof ShallowUserDefinedType ? inner : user.getFieldTypes();
    } else if (type instanceof ContainerType container) {
      inner = List.of(container.getElementType());
    } else if (type instanceof MapType map) {
      inner = List.of(map.getKeyType(), map.getValueType());
    } else if (type instanceof TupleType tuple) {
      inner = tuple.getComponentTypes();
    }
    inner.forEach(each -> collectUserTypes(each, found));
  }

  /**
   * The type's name in a cell's associated data, so it can never change: lower case, no spaces,
   * {@code text} for {@code varchar}, and user types by their quoted name alone. It leaves out what
   * does not alter the meaning of stored bytes: {@code frozen}, a user type's keyspace, and its
   * fields, which ALTER TYPE may add to.
   */
  public static String canonicalName(DataType type) {
    if (type instanceof UserDefinedType user) {
      return '"' + user.getName().asInternal().replace("\"", "\"\"") + '"';
    } else if (type instanceof ListType list) {
      return parameterized("list", List.of(list.getElementType()));
    } else if (type instanceof SetType set) {
      return parameterized("set", List.of(set.getElementType()));
    } else if (type instanceof MapType map) {
      return parameterized("map", List.of(map.getKeyType(), map.getValueType()));
    } else if (type instanceof TupleType tuple) {
      return parameterized("tuple", tuple.getComponentTypes());
    } else if (type instanceof VectorType vector) {
      return "vector<%s,%s>"
          .formatted(canonicalName(vector.getElementType()), vector.getDimensions());
    }
    return type.asCql(false, false);
  }

  /**
   * The length in bytes that no value of the type exceeds, or -1 if there is none. An {@code inet}
   * counts as 16, so that padding hides its version.
   */
  public static int fixedLength(DataType type) {
    if (type instanceof VectorType vector) {
      int element = packedLength(vector.getElementType());
      long length = (long) element * vector.getDimensions();
      return element < 0 || length > Integer.MAX_VALUE ? -1 : (int) length;
    }
    return switch (type.getProtocolCode()) {
      case ProtocolConstants.DataType.TINYINT -> 1;
      case ProtocolConstants.DataType.SMALLINT -> 2;
      case ProtocolConstants.DataType.DATE -> 4;
      case ProtocolConstants.DataType.TIME, ProtocolConstants.DataType.COUNTER -> 8;
      case ProtocolConstants.DataType.INET -> 16;
      default -> packedLength(type);
    };
  }

  /** Whether the type is the one kind of vector that can be summed. */
  public static boolean isFloatVector(DataType type) {
    return type instanceof VectorType vector && vector.getElementType().equals(DataTypes.FLOAT);
  }

  /** Whether the type is text or ascii. */
  public static boolean isText(DataType type) {
    return type.equals(DataTypes.TEXT) || type.equals(DataTypes.ASCII);
  }

  /** Whether the type is one of the five integer types, decimal, float or double. */
  public static boolean isNumeric(DataType type) {
    return isInteger(type)
        || type.equals(DataTypes.DECIMAL)
        || type.equals(DataTypes.FLOAT)
        || type.equals(DataTypes.DOUBLE);
  }

  /** Whether the type is tinyint, smallint, int, bigint or varint. */
  public static boolean isInteger(DataType type) {
    return switch (type.getProtocolCode()) {
      case ProtocolConstants.DataType.TINYINT,
          ProtocolConstants.DataType.SMALLINT,
          ProtocolConstants.DataType.INT,
          ProtocolConstants.DataType.BIGINT,
          ProtocolConstants.DataType.VARINT ->
          true;
      default -> false;
    };
  }

  /** Whether a plain column of this type stores each element in a cell of its own. */
  public static boolean isMultiCell(DataType type) {
    return (type instanceof ListType list && !list.isFrozen())
        || (type instanceof SetType set && !set.isFrozen())
        || (type instanceof MapType map && !map.isFrozen())
        || (type instanceof UserDefinedType user && !user.isFrozen());
  }

  /** The type with its value in one piece, as inside another value. */
  public static DataType frozen(DataType type) {
    if (type instanceof ListType list) {
      return DataTypes.frozenListOf(list.getElementType());
    } else if (type instanceof SetType set) {
      return DataTypes.frozenSetOf(set.getElementType());
    } else if (type instanceof MapType map) {
      return DataTypes.frozenMapOf(map.getKeyType(), map.getValueType());
    }
    return type instanceof UserDefinedType user ? user.copy(true) : type;
  }

  /** Whether equal values always have equal bytes. */
  public static boolean hasOneEncoding(DataType type) {
    return isNumeric(type) ? isInteger(type) : !ValueText.isComposite(type);
  }

  /** Whether a type has a native type in it, or is that type. */
  public static boolean contains(DataType type, DataType scalar) {
    if (Composites.hasFields(type)) {
      return Composites.fieldTypes(type).stream().anyMatch(field -> contains(field, scalar));
    } else if (type instanceof MapType map) {
      return contains(map.getKeyType(), scalar) || contains(map.getValueType(), scalar);
    }
    return type instanceof ContainerType container
        ? contains(container.getElementType(), scalar)
        : type.equals(scalar);
  }

  /**
   * The length of an element that a vector stores without a length before it, or -1. Cassandra
   * counts tinyint, smallint, date and time as variable here.
   */
  static int packedLength(DataType type) {
    if (type instanceof VectorType) {
      return fixedLength(type);
    }
    return switch (type.getProtocolCode()) {
      case ProtocolConstants.DataType.BOOLEAN -> 1;
      case ProtocolConstants.DataType.INT, ProtocolConstants.DataType.FLOAT -> 4;
      case ProtocolConstants.DataType.BIGINT,
          ProtocolConstants.DataType.DOUBLE,
          ProtocolConstants.DataType.TIMESTAMP ->
          8;
      case ProtocolConstants.DataType.UUID, ProtocolConstants.DataType.TIMEUUID -> 16;
      default -> -1;
    };
  }

  static boolean isNative(DataType type) {
    int code = type.getProtocolCode();
    return code > ProtocolConstants.DataType.CUSTOM && code < ProtocolConstants.DataType.LIST;
  }

  static Optional<DataType> nativeType(String lowerCaseName) {
    return Optional.ofNullable(NATIVE_TYPES.get(lowerCaseName));
  }

  private static String parameterized(String name, List<DataType> parameters) {
    return parameters.stream().map(CqlTypes::canonicalName).collect(joining(",", name + "<", ">"));
  }

  private static Map<String, DataType> nativeTypes() {
    Map<String, DataType> types = new HashMap<>();
    for (RawType primitive : RawType.PRIMITIVES.values()) {
      DataType type = DataTypeHelper.fromProtocolSpec(primitive, AttachmentPoint.NONE);
      types.put(type.asCql(false, false), type);
    }
    types.put("varchar", DataTypes.TEXT);
    return Map.copyOf(types);
  }
}
