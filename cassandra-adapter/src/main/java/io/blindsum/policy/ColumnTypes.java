package io.blindsum.policy;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import java.util.Map;
import java.util.Set;

/** What a policy may do with each CQL type. */
final class ColumnTypes {
  private static final Set<DataType> INTEGERS =
      Set.of(
          DataTypes.TINYINT, DataTypes.SMALLINT, DataTypes.INT, DataTypes.BIGINT, DataTypes.VARINT);
  private static final Set<DataType> FRACTIONS =
      Set.of(DataTypes.DECIMAL, DataTypes.FLOAT, DataTypes.DOUBLE);

  // Part of the stored format: an equality cell must come out the same in every release.
  private static final Map<DataType, Integer> PADDED_LENGTHS =
      Map.ofEntries(
          entry(DataTypes.BOOLEAN, 1),
          entry(DataTypes.TINYINT, 1),
          entry(DataTypes.SMALLINT, 2),
          entry(DataTypes.INT, 4),
          entry(DataTypes.FLOAT, 4),
          entry(DataTypes.DATE, 4),
          entry(DataTypes.BIGINT, 8),
          entry(DataTypes.DOUBLE, 8),
          entry(DataTypes.TIME, 8),
          entry(DataTypes.TIMESTAMP, 8),
          entry(DataTypes.UUID, 16),
          entry(DataTypes.TIMEUUID, 16),
          entry(DataTypes.INET, 16),
          entry(DataTypes.DURATION, 19));

  private ColumnTypes() {}

  static boolean isInteger(DataType type) {
    return INTEGERS.contains(type);
  }

  static boolean isFraction(DataType type) {
    return FRACTIONS.contains(type);
  }

  static boolean isFloatVector(DataType type) {
    return type instanceof VectorType vector && vector.getElementType().equals(DataTypes.FLOAT);
  }

  /** Whether equal values always have equal bytes. */
  static boolean hasOneEncoding(DataType type) {
    return isInteger(type)
        || (PADDED_LENGTHS.containsKey(type) && !isFraction(type))
        || type.equals(DataTypes.TEXT)
        || type.equals(DataTypes.ASCII)
        || type.equals(DataTypes.BLOB);
  }

  /** The one length that values are padded to, or 0 if lengths are only rounded up. */
  static int paddedLength(DataType type, boolean wide) {
    if (type.equals(DataTypes.VARINT) || type.equals(DataTypes.DECIMAL)) {
      // Room for the largest summable magnitude, a sign and a decimal's four bytes of scale.
      return wide ? 136 : 24;
    }
    if (isFloatVector(type)) {
      return Float.BYTES * ((VectorType) type).getDimensions();
    }
    return PADDED_LENGTHS.getOrDefault(type, 0);
  }

  /**
   * The name that cells authenticate. It leaves out what does not change a value's bytes: spelling,
   * {@code frozen} and a user type's keyspace.
   */
  static String canonicalName(DataType type) {
    if (type instanceof VectorType vector) {
      return "vector<" + canonicalName(vector.getElementType()) + "," + vector.getDimensions() + ">";
    } else if (type instanceof ListType list) {
      return "list<" + canonicalName(list.getElementType()) + ">";
    } else if (type instanceof SetType set) {
      return "set<" + canonicalName(set.getElementType()) + ">";
    } else if (type instanceof MapType map) {
      return "map<" + canonicalName(map.getKeyType()) + "," + canonicalName(map.getValueType()) + ">";
    } else if (type instanceof TupleType tuple) {
      return tuple.getComponentTypes().stream()
          .map(ColumnTypes::canonicalName)
          .collect(joining(",", "tuple<", ">"));
    } else if (type instanceof UserDefinedType user) {
      return user.getName().asCql(false);
    }
    return type.asCql(false, true);
  }
}
