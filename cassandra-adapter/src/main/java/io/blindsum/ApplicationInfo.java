package io.blindsum;

import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PagingState;
import com.datastax.oss.driver.api.core.cql.QueryTrace;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.cql.DefaultPagingState;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The execution info of what was sent, as if the application's own statement had been. A safe
 * paging state from it therefore matches that statement. Immutable.
 */
record ApplicationInfo(
    ExecutionInfo sent,
    Statement<?> statement,
    @Nullable ByteBuffer getPagingState,
    AttachmentPoint session,
    List<String> getWarnings)
    implements ExecutionInfo {

  @Override
  @Deprecated
  public Statement<?> getStatement() {
    return statement;
  }

  @Override
  public @Nullable PagingState getSafePagingState() {
    return getPagingState == null
        ? null
        : new DefaultPagingState(getPagingState, statement, session);
  }

  @Override
  public Node getCoordinator() {
    return sent.getCoordinator();
  }

  @Override
  public int getSpeculativeExecutionCount() {
    return sent.getSpeculativeExecutionCount();
  }

  @Override
  public int getSuccessfulExecutionIndex() {
    return sent.getSuccessfulExecutionIndex();
  }

  @Override
  public List<Map.Entry<Node, Throwable>> getErrors() {
    return sent.getErrors();
  }

  @Override
  public Map<String, ByteBuffer> getIncomingPayload() {
    return sent.getIncomingPayload();
  }

  @Override
  public boolean isSchemaInAgreement() {
    return sent.isSchemaInAgreement();
  }

  @Override
  public UUID getTracingId() {
    return sent.getTracingId();
  }

  @Override
  public CompletionStage<QueryTrace> getQueryTraceAsync() {
    return sent.getQueryTraceAsync();
  }

  @Override
  public int getResponseSizeInBytes() {
    return sent.getResponseSizeInBytes();
  }

  @Override
  public int getCompressedResponseSizeInBytes() {
    return sent.getCompressedResponseSizeInBytes();
  }
}
