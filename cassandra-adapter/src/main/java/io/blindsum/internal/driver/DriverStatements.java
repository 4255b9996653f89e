package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.DefaultBatchStatement;
import com.datastax.oss.driver.internal.core.cql.DefaultBoundStatement;
import com.datastax.oss.driver.internal.core.cql.DefaultSimpleStatement;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes statements that have every attribute of an application's statement, apart from the few that
 * encryption changes. Each is made in one step, since this is on the path of every request.
 */
public record DriverStatements(
    Statement<?> source,
    long timestamp,
    int pageSize,
    @Nullable ByteBuffer routingKey,
    @Nullable Token routingToken) {

  public SimpleStatement simple(String text, @Nullable ByteBuffer[] values) {
    return new DefaultSimpleStatement(
        text,
        Arrays.asList((@Nullable Object[]) values),
        Map.of(),
        source.getExecutionProfileName(),
        source.getExecutionProfile(),
        source.getKeyspace(),
        source.getRoutingKeyspace(),
        routingKey,
        routingToken,
        source.getCustomPayload(),
        source.isIdempotent(),
        source.isTracing(),
        timestamp,
        source.getPagingState(),
        pageSize,
        source.getConsistencyLevel(),
        source.getSerialConsistencyLevel(),
        source.getTimeout(),
        source.getNode(),
        source.getNowInSeconds());
  }

  public BoundStatement bound(
      PreparedStatement prepared, @Nullable ByteBuffer[] values, DriverContext context) {
    return new DefaultBoundStatement(
        prepared,
        prepared.getVariableDefinitions(),
        values,
        source.getExecutionProfileName(),
        source.getExecutionProfile(),
        source.getRoutingKeyspace(),
        routingKey,
        routingToken,
        source.getCustomPayload(),
        source.isIdempotent(),
        source.isTracing(),
        timestamp,
        source.getPagingState(),
        pageSize,
        source.getConsistencyLevel(),
        source.getSerialConsistencyLevel(),
        source.getTimeout(),
        context.getCodecRegistry(),
        context.getProtocolVersion(),
        source.getNode(),
        source.getNowInSeconds());
  }

  public BatchStatement batch(BatchType type, List<BatchableStatement<?>> statements) {
    return new DefaultBatchStatement(
        type,
        statements,
        source.getExecutionProfileName(),
        source.getExecutionProfile(),
        source.getKeyspace(),
        source.getRoutingKeyspace(),
        routingKey,
        routingToken,
        source.getCustomPayload(),
        source.isIdempotent(),
        source.isTracing(),
        timestamp,
        source.getPagingState(),
        pageSize,
        source.getConsistencyLevel(),
        source.getSerialConsistencyLevel(),
        source.getTimeout(),
        source.getNode(),
        source.getNowInSeconds());
  }

  /**
   * The statement if it is a bound one. Testing for an interface can cost the JVM a search, so the
   * driver's own class is tried first.
   */
  public static @Nullable BoundStatement asBound(Statement<?> statement) {
    if (statement instanceof DefaultBoundStatement usual) {
      return usual;
    }
    return statement instanceof BoundStatement other ? other : null;
  }

  /** The execution profile that the driver would use for a statement. */
  public static DriverExecutionProfile profile(Statement<?> statement, DriverContext context) {
    return Conversions.resolveExecutionProfile(statement, context);
  }

  /** The consistency level that the driver would use for a statement. */
  public static ConsistencyLevel consistency(Statement<?> statement, DriverContext context) {
    return level(
        statement.getConsistencyLevel(),
        DefaultDriverOption.REQUEST_CONSISTENCY,
        statement,
        context);
  }

  /** The serial consistency level that the driver would use for a statement. */
  public static ConsistencyLevel serialConsistency(Statement<?> statement, DriverContext context) {
    return level(
        statement.getSerialConsistencyLevel(),
        DefaultDriverOption.REQUEST_SERIAL_CONSISTENCY,
        statement,
        context);
  }

  private static ConsistencyLevel level(
      @Nullable ConsistencyLevel own,
      DefaultDriverOption option,
      Statement<?> statement,
      DriverContext context) {
    return own != null
        ? own
        : DefaultConsistencyLevel.valueOf(profile(statement, context).getString(option));
  }

  /** The page size that the driver would use for a statement. */
  public static int pageSize(Statement<?> statement, DriverContext context) {
    return statement.getPageSize() > 0
        ? statement.getPageSize()
        : profile(statement, context).getInt(DefaultDriverOption.REQUEST_PAGE_SIZE);
  }

  /** A simple statement's values as the driver would encode them. */
  public static List<@Nullable ByteBuffer> encode(
      List<@Nullable Object> values, DriverContext context) {
    return Conversions.encode(values, context.getCodecRegistry(), context.getProtocolVersion());
  }
}
