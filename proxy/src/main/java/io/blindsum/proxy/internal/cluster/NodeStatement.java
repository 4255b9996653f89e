package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.proxy.internal.protocol.WireTypes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text that a node has prepared. Thread-safe. */
public final class NodeStatement implements PreparedQuery {
  /** The node's answer to PREPARE. */
  public final Frame answer;

  final @Nullable CqlIdentifier keyspace;
  public final boolean isRead;
  final LastValue<List<ColumnSpec>, List<ResultColumn>> columns;

  /** Nodes of different releases may give one text different ids. */
  volatile byte[] id;

  private final String text;
  private final Prepared prepared;
  private final List<ResultColumn> variables;
  private final List<Integer> partitionKey;

  NodeStatement(
      String text, @Nullable CqlIdentifier keyspace, Frame answer, AttachmentPoint session) {
    this.text = text;
    this.keyspace = keyspace;
    this.answer = answer;
    this.isRead = QueryMessage.isRead(text);
    this.prepared = (Prepared) answer.message;
    this.id = prepared.preparedQueryId;
    this.columns = new LastValue<>(specs -> WireTypes.columnsOf(specs, session));
    this.variables = WireTypes.columnsOf(prepared.variablesMetadata.columnSpecs, session);
    int[] indices = prepared.variablesMetadata.pkIndices;
    this.partitionKey = indices == null ? List.of() : Arrays.stream(indices).boxed().toList();
  }

  /** Sends a statement with these values to a replica, if they give the partition. */
  void route(ByteRow values, Attributes attributes) {
    if (!partitionKey.isEmpty() && values.size() == variables.size()) {
      ByteBuffer[] key = new ByteBuffer[partitionKey.size()];
      Arrays.setAll(key, i -> values.get(partitionKey.get(i)));
      attributes.routingKeyspace = variables.get(0).keyspace();
      attributes.routeToPartition(Arrays.asList(key));
    }
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public List<ResultColumn> variables() {
    return variables;
  }

  @Override
  public List<Integer> partitionKeyIndices() {
    return partitionKey;
  }

  @Override
  public List<ResultColumn> resultColumns() {
    return columns.get(prepared.resultMetadata.columnSpecs);
  }
}
