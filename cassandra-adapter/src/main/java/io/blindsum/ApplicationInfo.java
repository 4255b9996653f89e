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
final class ApplicationInfo implements ExecutionInfo {
  private final ExecutionInfo sent;
  private final Statement<?> statement;
  private final @Nullable ByteBuffer pagingState;
  private final AttachmentPoint session;
  private final List<String> warnings;

  ApplicationInfo(
      ExecutionInfo sent,
      Statement<?> statement,
      @Nullable ByteBuffer pagingState,
      AttachmentPoint session,
      List<String> warnings) {
    this.sent = sent;
    this.statement = statement;
    this.pagingState = pagingState;
    this.session = session;
    this.warnings = warnings;
  }

  @Override
  @Deprecated
  public Statement<?> getStatement() {
    return statement;
  }

  @Override
  public @Nullable ByteBuffer getPagingState() {
    return pagingState;
  }

  @Override
  public @Nullable PagingState getSafePagingState() {
    return pagingState == null ? null : new DefaultPagingState(pagingState, statement, session);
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
  public List<String> getWarnings() {
    return warnings;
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
