package io.blindsum.proxy.internal.protocol;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.error.FunctionFailure;
import com.datastax.oss.protocol.internal.response.error.ReadFailure;
import com.datastax.oss.protocol.internal.response.error.ReadTimeout;
import com.datastax.oss.protocol.internal.response.error.WriteFailure;
import com.datastax.oss.protocol.internal.response.error.WriteTimeout;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says in protocol v3 what v4 added, as Cassandra does. Values are the same in both. */
final class ProtocolV3 {
  private static final Set<Integer> NEWER_TYPES =
      Set.of(
          ProtocolConstants.DataType.DATE,
          ProtocolConstants.DataType.TIME,
          ProtocolConstants.DataType.SMALLINT,
          ProtocolConstants.DataType.TINYINT);

  private ProtocolV3() {}

  static Message messageOf(Message message) {
    if (message instanceof Rows rows) {
      return new DefaultRows(metadataOf(rows.getMetadata()), rows.getData());
    } else if (message instanceof Prepared prepared) {
      return new Prepared(
          prepared.preparedQueryId,
          null,
          metadataOf(prepared.variablesMetadata),
          metadataOf(prepared.resultMetadata));
    } else if (message instanceof ReadFailure failure) {
      return new ReadTimeout(
          failure.message,
          failure.consistencyLevel,
          failure.received,
          failure.blockFor,
          failure.dataPresent);
    } else if (message instanceof WriteFailure failure) {
      return new WriteTimeout(
          failure.message,
          failure.consistencyLevel,
          failure.received,
          failure.blockFor,
          failure.writeType);
    } else if (message instanceof FunctionFailure failure) {
      return ClientReply.error(ProtocolConstants.ErrorCode.INVALID, failure.message).message();
    } else if (message instanceof SchemaChange change && isRoutine(change.target)) {
      return new SchemaChange(
          ProtocolConstants.SchemaChangeType.UPDATED,
          ProtocolConstants.SchemaChangeTarget.KEYSPACE,
          change.keyspace,
          null,
          List.of());
    } else if (message instanceof SchemaChangeEvent change && isRoutine(change.target)) {
      return new SchemaChangeEvent(
          ProtocolConstants.SchemaChangeType.UPDATED,
          ProtocolConstants.SchemaChangeTarget.KEYSPACE,
          change.keyspace,
          null,
          List.of());
    }
    return message;
  }

  private static boolean isRoutine(String target) {
    return target.equals(ProtocolConstants.SchemaChangeTarget.FUNCTION)
        || target.equals(ProtocolConstants.SchemaChangeTarget.AGGREGATE);
  }

  private static RowsMetadata metadataOf(RowsMetadata metadata) {
    List<ColumnSpec> columns =
        metadata.columnSpecs.stream()
            .map(
                each ->
                    new ColumnSpec(
                        each.ksName, each.tableName, each.name, each.index, typeOf(each.type)))
            .toList();
    return new RowsMetadata(
        metadata.flags, columns, metadata.columnCount, metadata.pagingState, null, null);
  }

  private static RawType typeOf(RawType type) {
    if (type instanceof RawType.RawList list) {
      return new RawType.RawList(typeOf(list.elementType));
    } else if (type instanceof RawType.RawSet set) {
      return new RawType.RawSet(typeOf(set.elementType));
    } else if (type instanceof RawType.RawMap map) {
      return new RawType.RawMap(typeOf(map.keyType), typeOf(map.valueType));
    } else if (type instanceof RawType.RawTuple tuple) {
      return new RawType.RawTuple(tuple.fieldTypes.stream().map(ProtocolV3::typeOf).toList());
    } else if (type instanceof RawType.RawUdt user) {
      Map<String, RawType> fields = new LinkedHashMap<>(user.fields);
      fields.replaceAll((name, field) -> typeOf(field));
      return new RawType.RawUdt(user.keyspace, user.typeName, fields);
    }
    return NEWER_TYPES.contains(type.id)
        ? new RawType.RawCustom(WireTypes.className(type.id))
        : type;
  }
}
