package io.blindsum.proxy.internal.statement;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.Frame;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.engine.Cursor;
import io.blindsum.internal.engine.Invocation;
import io.blindsum.internal.engine.Request;
import io.blindsum.proxy.internal.cluster.RoleSession;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A client's QUERY, EXECUTE or BATCH as a request to the engine. */
record ClientRequest(List<Invocation> statements, OptionalInt batchType, RequestOptions options)
    implements Request<ClientRequest.EngineAnswer> {
  /**
   * What the engine gives back.
   *
   * @param frame the node's last answer
   * @param page the rows in their place, or null if the request was sent as it is
   */
  record EngineAnswer(Frame frame, @Nullable Page page, @Nullable Cursor cursor) {}

  static ClientRequest of(ClientInvocation only) {
    return new ClientRequest(List.of(only), OptionalInt.empty(), only.options());
  }

  @Override
  public @Nullable CqlIdentifier keyspace() {
    return options.keyspace();
  }

  @Override
  public Attributes attributes() {
    return options.attributes();
  }

  @Override
  public long takeTimestamp() {
    return options.timestamp();
  }

  @Override
  public boolean mayBlock() {
    return false;
  }

  @Override
  public CompletionStage<EngineAnswer> forward(long timestamp) {
    RoleSession role = options.login().role;
    CompletableFuture<Frame> answer =
        batchType.isPresent()
            ? role.send(
                new Query.BatchQuery(
                    batchType.getAsInt(),
                    statements.stream().map(Invocation::unchanged).toList(),
                    attributes()))
            : role.send(statements.get(0).unchanged(), statements.get(0).namedValues());
    return answer.thenApply(frame -> new EngineAnswer(frame, null, null));
  }

  @Override
  public EngineAnswer resultOf(Page page, Cursor cursor) {
    return new EngineAnswer((Frame) page.details(), page, cursor);
  }

  @Override
  public Throwable failureOf(Throwable error) {
    return error;
  }
}
