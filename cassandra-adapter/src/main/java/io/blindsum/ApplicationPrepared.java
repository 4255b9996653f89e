package io.blindsum;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.cql.DefaultPreparedStatement;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.engine.PreparedPlan;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement with the application's text and types, in front of the one that the server
 * has. Statements bound from it hold plaintext, so it stops a plain session from sending them.
 */
final class ApplicationPrepared extends DefaultPreparedStatement {
  private static final StackWalker CALLERS =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  final PreparedPlan.Substituted plan;
  final LastValue<List<ResultColumn>, ColumnDefinitions> definitions =
      new LastValue<>(ApplicationColumn::definitionsOf);
  private final PreparedStatement sent;

  ApplicationPrepared(
      PrepareRequest request,
      PreparedPlan.Substituted plan,
      PreparedStatement sent,
      AttachmentPoint session) {
    super(
        sent.getId(),
        request.getQuery(),
        ApplicationColumn.definitionsOf(plan.variables()),
        plan.partitionKeyIndices(),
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
    this.plan = plan;
    this.sent = sent;
  }

  /** The driver's last step before it sends a bound statement is to ask for this id. */
  @Override
  public ByteBuffer getId() {
    if (CALLERS.getCallerClass() == Conversions.class) {
      throw new RefusedStatementException(
          "This statement was prepared by an encrypted session, and a plain session would send its"
              + " values unencrypted. Run it on the session that prepared it");
    }
    return sent.getId();
  }

  @Override
  public @Nullable ByteBuffer getResultMetadataId() {
    return sent.getResultMetadataId();
  }

  @Override
  public void setResultMetadata(ByteBuffer id, ColumnDefinitions definitions) {
    sent.setResultMetadata(id, definitions);
  }

  @Override
  public ColumnDefinitions getResultSetDefinitions() {
    return definitions.get(plan.resultColumns());
  }
}
