package io.blindsum.proxy.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.internal.core.channel.DriverChannel;
import com.datastax.oss.driver.internal.core.channel.ResponseCallback;
import com.datastax.oss.driver.internal.core.pool.ChannelPool;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.plan.Refusal;
import io.netty.handler.codec.EncoderException;
import io.netty.util.Timeout;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One request to the cluster, and its answer as the node gave it. It goes to another node only if
 * it is a read or certainly did not run. Any other retry is for the client's driver to decide.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every outcome reaches this future
final class NodeExchange extends StepFuture<Frame> implements ResponseCallback {
  /** A node whose cache is full keeps a new statement only once it has been asked for often. */
  private static final int MOST_PREPARATIONS = 1000;

  private final RoleSession role;
  private final NodeRequest request;
  private final Queue<Node> nodes;
  private volatile @Nullable Timeout timer;
  private volatile @Nullable DriverChannel channel;
  private @Nullable Node node;
  private @Nullable Frame lastError;
  private @Nullable DriverException lastFailure;
  private int preparations;

  private NodeExchange(RoleSession role, NodeRequest request, Queue<Node> nodes) {
    this.role = role;
    this.request = request;
    this.nodes = nodes;
  }

  static NodeExchange start(RoleSession role, NodeRequest request) {
    return new NodeExchange(role, request, role.nodesFor(request.attributes())).start();
  }

  private NodeExchange start() {
    Duration timeout = request.attributes().timeoutInForce();
    if (timeout.toNanos() > 0) {
      timer =
          role.context
              .getNettyOptions()
              .getTimer()
              .newTimeout(expired -> expire(timeout), timeout.toNanos(), NANOSECONDS);
    }
    sendTo(nodes.poll());
    return this;
  }

  private void expire(Duration timeout) {
    DriverChannel waitedOn = channel;
    if (completeExceptionally(new DriverTimeoutException("Query timed out after " + timeout))
        && waitedOn != null) {
      waitedOn.cancel(this);
    }
  }

  /** Starts with this node, and goes on to the next while one has no connection. */
  private void sendTo(@Nullable Node first) {
    // Not `after`: cancelling one request must not cancel the opening of pools that others share.
    role.pools(request.keyspace())
        .whenComplete(
            continuation(
                pools -> {
                  for (node = first; node != null; node = nodes.poll()) {
                    ChannelPool pool = pools.get(node);
                    DriverChannel next = pool == null ? null : pool.next();
                    if (next != null) {
                      write(next);
                      return;
                    } else if (pool != null && pool.size() > 0 && pool.getAvailableIds() == 0) {
                      lastFailure =
                          new OverloadedException(
                              node, "This role has too many requests in flight");
                    }
                  }
                  if (lastError != null) {
                    complete(lastError);
                  } else {
                    completeExceptionally(
                        lastFailure != null ? lastFailure : new NoNodeAvailableException());
                  }
                },
                null));
  }

  private void write(DriverChannel next) {
    Attributes attributes = request.attributes();
    channel = next;
    next.write(request.message(), attributes.tracing, attributes.customPayload, this)
        .addListener(
            written -> {
              if (written.cause() instanceof EncoderException) {
                completeExceptionally(
                    new Refusal(
                        "The request is too large for one frame once its values are encrypted. Split it"));
              } else if (!written.isSuccess()) {
                sendTo(nodes.poll());
              }
            });
  }

  @Override
  public void onResponse(Frame answer) {
    Message message = answer.message;
    if (message instanceof SetKeyspace) {
      // The proxy answers USE itself. This connection would now misplace other clients' tables.
      requireNonNull(channel).forceClose();
      completeExceptionally(new Refusal("Write USE as USE KEYSPACE_NAME, and nothing else"));
    } else if (message instanceof SchemaChange change) {
      // The client sees one node, so it cannot wait for the others to agree.
      stopTimer();
      role.awaitSchemaOf(change.keyspace).whenComplete((refreshed, failure) -> complete(answer));
    } else if (message instanceof Unprepared unprepared) {
      prepareAgain(unprepared.id);
    } else if (message instanceof Error error
        && error.code == ProtocolConstants.ErrorCode.IS_BOOTSTRAPPING) {
      lastError = answer;
      sendTo(nodes.poll());
    } else {
      complete(answer);
    }
  }

  /** Has the node that lacks a statement prepare it, and sends the request there again. */
  private void prepareAgain(byte[] id) {
    List<NodeStatement> statements = request.statements();
    Node lacking = requireNonNull(node);
    if (++preparations > MOST_PREPARATIONS + statements.size()) {
      completeExceptionally(
          new OverloadedException(lacking, "The node keeps forgetting a prepared statement"));
      return;
    }
    NodeStatement statement =
        statements.stream().filter(each -> Arrays.equals(each.id, id)).findAny().orElse(null);
    if (statement == null) {
      sendTo(lacking); // Another request has just changed the id.
      return;
    }
    Attributes attributes = role.newAttributes();
    attributes.keyspace = statement.keyspace;
    after(
        new NodeExchange(
                role,
                new PrepareMessage(statement.text(), attributes),
                new ArrayDeque<>(List.of(lacking)))
            .start(),
        answer -> {
          if (answer.message instanceof Prepared prepared) {
            statement.id = prepared.preparedQueryId;
            sendTo(lacking);
          } else {
            complete(answer);
          }
        },
        failure -> sendTo(nodes.poll()));
  }

  @Override
  public void onFailure(Throwable failure) {
    if (failure instanceof FrameTooLongException) {
      completeExceptionally(
          new Refusal("The result is too large for the proxy. Ask for it in smaller pages"));
    } else if (request.isRead() && !nodes.isEmpty()) {
      sendTo(nodes.poll());
    } else {
      completeExceptionally(
          failure instanceof DriverException
              ? failure
              : new ClosedConnectionException("The node's answer was lost", failure));
    }
  }

  @Override
  public boolean complete(Frame answer) {
    stopTimer();
    return super.complete(answer);
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    stopTimer();
    return super.completeExceptionally(failure);
  }

  private void stopTimer() {
    Timeout running = timer;
    if (running != null) {
      running.cancel();
    }
  }
}
