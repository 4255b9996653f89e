package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.DefaultPreparedStatement;
import io.blindsum.RefusedStatementException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement with the application's text and types, in front of the one that the server
 * has. Statements bound from it hold plaintext, so it stops a plain session from sending them.
 */
public abstract class ApplicationPrepared extends DefaultPreparedStatement {
  private static final StackWalker CALLERS =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final PreparedStatement sent;

  protected ApplicationPrepared(
      PrepareRequest request,
      PreparedStatement sent,
      ColumnDefinitions variables,
      List<Integer> partitionKeyIndices,
      AttachmentPoint session) {
    super(
        sent.getId(),
        request.getQuery(),
        variables,
        partitionKeyIndices,
        sent.getResultMetadataId(),
        sent.getResultSetDefinitions(),
        request.getKeyspace(),
        request.getCustomPayload(),
        request.getExecutionProfileNameForBoundStatements(),
        request.getExecutionProfileForBoundStatements(),
        request.getRoutingKeyspaceForBoundStatements(),
        request.getRoutingKeyForBoundStatements(),
        request.getRoutingTokenForBoundStatements(),
        request.getCustomPayloadForBoundStatements(),
        request.areBoundStatementsIdempotent(),
        request.getTimeoutForBoundStatements(),
        request.getPagingStateForBoundStatements(),
        request.getPageSizeForBoundStatements(),
        request.getConsistencyLevelForBoundStatements(),
        request.getSerialConsistencyLevelForBoundStatements(),
        request.areBoundStatementsTracing(),
        session.getCodecRegistry(),
        session.getProtocolVersion());
    this.sent = sent;
  }

  /** The statement that the server has prepared. */
  public final PreparedStatement sent() {
    return sent;
  }

  /** The driver's last step before it sends a bound statement is to ask for this id. */
  @Override
  public final ByteBuffer getId() {
    if (CALLERS.getCallerClass() == Conversions.class) {
      throw new RefusedStatementException(
          "This statement was prepared by an encrypted session, and a plain session would send its"
              + " values unencrypted. Run it on the session that prepared it");
    }
    return sent.getId();
  }

  @Override
  public final @Nullable ByteBuffer getResultMetadataId() {
    return sent.getResultMetadataId();
  }

  @Override
  public final void setResultMetadata(ByteBuffer id, ColumnDefinitions definitions) {
    sent.setResultMetadata(id, definitions);
  }

  @Override
  public abstract ColumnDefinitions getResultSetDefinitions();
}
