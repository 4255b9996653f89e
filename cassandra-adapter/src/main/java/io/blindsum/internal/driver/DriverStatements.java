package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.DefaultBatchStatement;
import com.datastax.oss.driver.internal.core.cql.DefaultBoundStatement;
import com.datastax.oss.driver.internal.core.cql.DefaultSimpleStatement;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates between the driver's statements and queries. Every request comes this way. */
public final class DriverStatements {
  private DriverStatements() {}

  /** A statement's attributes, under the profile that the driver would use for it. */
  public static Attributes attributesOf(Statement<?> statement, DriverContext context) {
    Attributes attributes = new Attributes(Conversions.resolveExecutionProfile(statement, context));
    attributes.keyspace = statement.getKeyspace();
    attributes.routingKeyspace = statement.getRoutingKeyspace();
    attributes.routingKey = statement.getRoutingKey();
    attributes.routingToken = statement.getRoutingToken();
    attributes.node = statement.getNode();
    attributes.customPayload = statement.getCustomPayload();
    attributes.idempotent = statement.isIdempotent();
    attributes.tracing = statement.isTracing();
    attributes.timestamp = statement.getQueryTimestamp();
    attributes.nowInSeconds = statement.getNowInSeconds();
    attributes.pagingState = statement.getPagingState();
    attributes.pageSize = statement.getPageSize();
    attributes.consistency = statement.getConsistencyLevel();
    attributes.serialConsistency = statement.getSerialConsistencyLevel();
    attributes.timeout = statement.getTimeout();
    return attributes;
  }

  /** Makes each statement in one step, where the driver's setters would copy it for each. */
  static Statement<?> of(Query query, DriverContext context) {
    Attributes a = query.attributes();
    if (query instanceof Query.BoundQuery bound) {
      PreparedStatement prepared = ((DriverPrepared) bound.prepared()).statement();
      return new DefaultBoundStatement(
          prepared,
          prepared.getVariableDefinitions(),
          bound.values().array(),
          null,
          a.profile,
          a.routingKeyspace,
          a.routingKey,
          a.routingToken,
          a.customPayload,
          a.idempotent,
          a.tracing,
          a.timestamp,
          a.pagingState,
          a.pageSize,
          a.consistency,
          a.serialConsistency,
          a.timeout,
          context.getCodecRegistry(),
          context.getProtocolVersion(),
          a.node,
          a.nowInSeconds);
    } else if (query instanceof Query.TextQuery text) {
      return new DefaultSimpleStatement(
          text.text(),
          Arrays.asList((@Nullable Object[]) text.values().array()),
          Map.of(),
          null,
          a.profile,
          a.keyspace,
          a.routingKeyspace,
          a.routingKey,
          a.routingToken,
          a.customPayload,
          a.idempotent,
          a.tracing,
          a.timestamp,
          a.pagingState,
          a.pageSize,
          a.consistency,
          a.serialConsistency,
          a.timeout,
          a.node,
          a.nowInSeconds);
    }
    Query.BatchQuery batch = (Query.BatchQuery) query;
    List<BatchableStatement<?>> statements = new ArrayList<>(batch.queries().size());
    batch.queries().forEach(each -> statements.add((BatchableStatement<?>) of(each, context)));
    // The driver lists the types in the order of their codes.
    return new DefaultBatchStatement(
        DefaultBatchType.values()[batch.type()],
        statements,
        null,
        a.profile,
        a.keyspace,
        a.routingKeyspace,
        a.routingKey,
        a.routingToken,
        a.customPayload,
        a.idempotent,
        a.tracing,
        a.timestamp,
        a.pagingState,
        a.pageSize,
        a.consistency,
        a.serialConsistency,
        a.timeout,
        a.node,
        a.nowInSeconds);
  }
}
