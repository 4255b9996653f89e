package io.blindsum.proxy.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.CustomType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.internal.core.type.DataTypeHelper;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.RawType;
import io.blindsum.internal.cql.ResultColumn;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes columns as protocol v4 does, where some types go by the name of Cassandra's class. */
public final class WireTypes {
  private static final String PACKAGE = "org.apache.cassandra.db.marshal.";

  /** By the protocol's codes, of which 0 and 10 stand for no native type. */
  private static final List<String> CLASSES =
      List.of(
          "- Ascii Long Bytes Boolean CounterColumn Decimal Double Float Int32 - Timestamp UUID UTF8 Integer TimeUUID InetAddress SimpleDate Time Short Byte Duration"
              .split(" ", -1));

  private WireTypes() {}

  public static List<ColumnSpec> specsOf(List<ResultColumn> columns) {
    List<ColumnSpec> specs = new ArrayList<>(columns.size());
    for (ResultColumn column : columns) {
      specs.add(
          new ColumnSpec(
              column.keyspace().asInternal(),
              column.table().asInternal(),
              column.name().asInternal(),
              specs.size(),
              typeOf(column.type())));
    }
    return specs;
  }

  public static List<ResultColumn> columnsOf(List<ColumnSpec> specs, AttachmentPoint session) {
    return specs.stream()
        .map(
            spec ->
                new ResultColumn(
                    CqlIdentifier.fromInternal(spec.ksName),
                    CqlIdentifier.fromInternal(spec.tableName),
                    CqlIdentifier.fromInternal(spec.name),
                    DataTypeHelper.fromProtocolSpec(spec.type, session)))
        .toList();
  }

  private static RawType typeOf(DataType type) {
    if (type instanceof ListType list) {
      return new RawType.RawList(typeOf(list.getElementType()));
    } else if (type instanceof SetType set) {
      return new RawType.RawSet(typeOf(set.getElementType()));
    } else if (type instanceof MapType map) {
      return new RawType.RawMap(typeOf(map.getKeyType()), typeOf(map.getValueType()));
    } else if (type instanceof TupleType tuple) {
      return new RawType.RawTuple(
          tuple.getComponentTypes().stream().map(WireTypes::typeOf).toList());
    } else if (type instanceof UserDefinedType user) {
      Map<String, RawType> fields = new LinkedHashMap<>();
      for (CqlIdentifier name : user.getFieldNames()) {
        fields.put(name.asInternal(), typeOf(user.getFieldTypes().get(fields.size())));
      }
      return new RawType.RawUdt(keyspaceOf(user), user.getName().asInternal(), fields);
    } else if (type instanceof CustomType || type.equals(DataTypes.DURATION)) {
      return new RawType.RawCustom(className(type));
    }
    return requireNonNull(RawType.PRIMITIVES.get(type.getProtocolCode()));
  }

  static String className(int nativeCode) {
    return PACKAGE + CLASSES.get(nativeCode) + "Type";
  }

  private static String className(DataType type) {
    if (type instanceof VectorType vector) {
      DataType element = vector.getElementType();
      boolean frozen =
          element instanceof ListType
              || element instanceof SetType
              || element instanceof MapType
              || element instanceof UserDefinedType;
      return PACKAGE
          + "VectorType("
          + (frozen ? parameterized("Frozen", Stream.of(className(element))) : className(element))
          + " , "
          + vector.getDimensions()
          + ")";
    } else if (type instanceof CustomType custom) {
      return custom.getClassName();
    } else if (type instanceof ListType list) {
      return parameterized("List", Stream.of(className(list.getElementType())));
    } else if (type instanceof SetType set) {
      return parameterized("Set", Stream.of(className(set.getElementType())));
    } else if (type instanceof MapType map) {
      return parameterized(
          "Map", Stream.of(className(map.getKeyType()), className(map.getValueType())));
    } else if (type instanceof TupleType tuple) {
      return parameterized("Tuple", tuple.getComponentTypes().stream().map(WireTypes::className));
    } else if (type instanceof UserDefinedType user) {
      Stream<String> fields =
          IntStream.range(0, user.getFieldNames().size())
              .mapToObj(
                  i ->
                      hex(user.getFieldNames().get(i))
                          + ":"
                          + className(user.getFieldTypes().get(i)));
      return parameterized(
          "User", Stream.concat(Stream.of(keyspaceOf(user), hex(user.getName())), fields));
    }
    return className(type.getProtocolCode());
  }

  private static String parameterized(String kind, Stream<String> parameters) {
    return parameters.collect(joining(",", PACKAGE + kind + "Type(", ")"));
  }

  private static String keyspaceOf(UserDefinedType type) {
    return requireNonNull(type.getKeyspace()).asInternal();
  }

  private static String hex(CqlIdentifier name) {
    return HexFormat.of().formatHex(name.asInternal().getBytes(UTF_8));
  }
}
