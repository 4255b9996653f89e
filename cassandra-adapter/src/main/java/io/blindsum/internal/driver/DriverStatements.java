package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.cql.StatementBuilder;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.DefaultBoundStatement;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates between the driver's statements and queries. Every request comes this way. */
public final class DriverStatements {
  /** In the order of their codes. */
  private static final List<BatchType> BATCH_TYPES =
      List.of(BatchType.LOGGED, BatchType.UNLOGGED, BatchType.COUNTER);

  private DriverStatements() {}

  /** A statement's attributes, under the profile that the driver would use for it. */
  public static Attributes attributesOf(Statement<?> statement, DriverContext context) {
    Attributes attributes = new Attributes(Conversions.resolveExecutionProfile(statement, context));
    attributes.profileName =
        statement.getExecutionProfile() == null ? statement.getExecutionProfileName() : null;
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

  /** Makes a bound statement in one step, since it is the usual request. */
  static Statement<?> of(Query query, DriverContext context) {
    Attributes a = query.attributes();
    if (query instanceof Query.BoundQuery bound) {
      PreparedStatement prepared = ((DriverPrepared) bound.prepared()).statement();
      return new DefaultBoundStatement(
          prepared,
          prepared.getVariableDefinitions(),
          bound.values().array(),
          a.profileName,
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
    }
    StatementBuilder<?, ?> builder =
        query instanceof Query.TextQuery text
            ? SimpleStatement.builder(text.text())
                .addPositionalValues(Arrays.asList((@Nullable Object[]) text.values().array()))
                .setKeyspace(a.keyspace)
            : builderOf((Query.BatchQuery) query, context).setKeyspace(a.keyspace);
    a.customPayload.forEach(builder::addCustomPayload);
    return builder
        .setExecutionProfile(a.profile)
        .setExecutionProfileName(a.profileName)
        .setRoutingKeyspace(a.routingKeyspace)
        .setRoutingKey(a.routingKey)
        .setRoutingToken(a.routingToken)
        .setIdempotence(a.idempotent)
        .setTracing(a.tracing)
        .setQueryTimestamp(a.timestamp)
        .setPagingState(a.pagingState)
        .setPageSize(a.pageSize)
        .setConsistencyLevel(a.consistency)
        .setSerialConsistencyLevel(a.serialConsistency)
        .setTimeout(a.timeout)
        .setNode(a.node)
        .setNowInSeconds(a.nowInSeconds)
        .build();
  }

  private static BatchStatementBuilder builderOf(Query.BatchQuery batch, DriverContext context) {
    BatchStatementBuilder builder = BatchStatement.builder(BATCH_TYPES.get(batch.type()));
    batch
        .queries()
        .forEach(each -> builder.addStatement((BatchableStatement<?>) of(each, context)));
    return builder;
  }
}
