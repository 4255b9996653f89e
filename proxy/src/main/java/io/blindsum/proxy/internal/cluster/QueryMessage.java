package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query as a message of protocol v4.
 *
 * @param named the values of a text, if they are given by name
 */
record QueryMessage(Query query, Map<String, @Nullable ByteBuffer> named) implements NodeRequest {
  QueryMessage {
    Query first =
        query instanceof Query.BatchQuery batch && !batch.queries().isEmpty()
            ? batch.queries().get(0)
            : query;
    if (first instanceof Query.BoundQuery bound) {
      statementOf(bound).route(bound.values(), query.attributes());
    }
  }

  static boolean isRead(String text) {
    return CqlWords.first(text).equals("select");
  }

  @Override
  public Attributes attributes() {
    return query.attributes();
  }

  @Override
  public @Nullable CqlIdentifier keyspace() {
    return query instanceof Query.BoundQuery bound
        ? statementOf(bound).keyspace
        : attributes().keyspace;
  }

  @Override
  public Message message() {
    if (query instanceof Query.BoundQuery bound) {
      return new Execute(statementOf(bound).id, options(bound.values()));
    } else if (query instanceof Query.TextQuery text) {
      return new com.datastax.oss.protocol.internal.request.Query(
          text.text(), options(text.values()));
    }
    Query.BatchQuery batch = (Query.BatchQuery) query;
    List<Object> textsOrIds = new ArrayList<>();
    List<List<ByteBuffer>> values = new ArrayList<>();
    for (Query each : batch.queries()) {
      if (each instanceof Query.BoundQuery bound) {
        textsOrIds.add(statementOf(bound).id);
        values.add(bound.values().asList());
      } else {
        textsOrIds.add(((Query.TextQuery) each).text());
        values.add(((Query.TextQuery) each).values().asList());
      }
    }
    Attributes attributes = attributes();
    return new Batch(
        (byte) batch.type(),
        textsOrIds,
        values,
        attributes.consistencyInForce().getProtocolCode(),
        attributes.serialConsistencyInForce().getProtocolCode(),
        attributes.timestamp,
        null,
        QueryOptions.NO_NOW_IN_SECONDS);
  }

  /** It never skips the metadata: in v4 nothing else tells that a table's columns have changed. */
  private QueryOptions options(ByteRow values) {
    Attributes attributes = attributes();
    int pageSize = attributes.pageSizeInForce();
    return new QueryOptions(
        attributes.consistencyInForce().getProtocolCode(),
        values.asList(),
        named,
        false,
        pageSize == Integer.MAX_VALUE ? -1 : pageSize,
        attributes.pagingState,
        attributes.serialConsistencyInForce().getProtocolCode(),
        attributes.timestamp,
        null,
        QueryOptions.NO_NOW_IN_SECONDS);
  }

  @Override
  public List<NodeStatement> statements() {
    return (query instanceof Query.BatchQuery batch ? batch.queries() : List.of(query))
        .stream()
            .filter(Query.BoundQuery.class::isInstance)
            .map(each -> statementOf((Query.BoundQuery) each))
            .distinct()
            .toList();
  }

  @Override
  public boolean isRead() {
    return query instanceof Query.BoundQuery bound
        ? statementOf(bound).isRead
        : query instanceof Query.TextQuery text && isRead(text.text());
  }

  private static NodeStatement statementOf(Query.BoundQuery bound) {
    return (NodeStatement) bound.prepared();
  }
}
