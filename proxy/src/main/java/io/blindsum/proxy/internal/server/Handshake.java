package io.blindsum.proxy.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import com.datastax.oss.protocol.internal.response.Authenticate;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Supported;
import io.blindsum.cli.internal.Failures;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.proxy.internal.cluster.LoginRejectedException;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.protocol.Compression;
import io.blindsum.proxy.internal.protocol.MalformedFrameException;
import io.blindsum.proxy.internal.protocol.WireFormat;
import io.blindsum.proxy.internal.statement.ErrorReplies;
import io.blindsum.proxy.internal.statement.Login;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a connection from STARTUP to its login. Any error ends the connection. Only its event loop
 * uses it.
 */
final class Handshake {
  /** Says nothing of the cluster, since anyone may ask. */
  static final ClientReply SUPPORTED =
      ClientReply.of(
          new Supported(
              Map.of(
                  "CQL_VERSION",
                  List.of("3.4.5"),
                  "COMPRESSION",
                  Stream.of(Compression.values()).map(Compression::algorithm).toList(),
                  "PROTOCOL_VERSIONS",
                  List.of("3/v3", "4/v4"))));

  private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);

  private final ProxyServer server;
  private final Channel channel;
  private final Consumer<Login> loggedIn;
  private final Future<?> deadline;
  private @Nullable WireFormat format;
  private boolean started;

  @SuppressWarnings("FutureReturnValueIgnored") // closing cannot fail
  Handshake(ProxyServer server, Channel channel, Consumer<Login> loggedIn) {
    this.server = server;
    this.channel = channel;
    this.loggedIn = loggedIn;
    this.deadline =
        channel
            .eventLoop()
            .schedule(() -> channel.close(), server.settings.loginTime().toMillis(), MILLISECONDS);
    channel.closeFuture().addListener(closed -> deadline.cancel(false));
  }

  /** The connection's format, which the first frame's version decides. */
  WireFormat format(int version) {
    if (format == null || (!started && format.version != version)) {
      format = WireFormat.of(version, null);
    } else if (format.version != version) {
      throw new MalformedFrameException("A frame's version is not that of STARTUP");
    }
    return format;
  }

  WireFormat format() {
    return requireNonNull(format);
  }

  void answer(Message request, CompletableFuture<ClientReply> reply) {
    if (!started && request instanceof Startup startup) {
      start(startup, reply);
    } else if (started && request instanceof AuthResponse response) {
      logIn(
          response.token == null ? new byte[0] : response.token.array(),
          new AuthSuccess(null),
          reply);
    } else {
      reply.complete(
          ClientReply.error(
              ErrorCode.PROTOCOL_ERROR,
              "Unexpected message, expecting "
                  + (started ? "AUTH_RESPONSE" : "STARTUP or OPTIONS")));
    }
  }

  private void start(Startup startup, CompletableFuture<ClientReply> reply) {
    String asked = startup.options.get(Startup.COMPRESSION_KEY);
    Compression compression =
        Stream.of(Compression.values())
            .filter(each -> each.algorithm().equalsIgnoreCase(asked))
            .findAny()
            .orElse(null);
    String authenticator = server.upstream.authenticator();
    if (asked != null && compression == null) {
      reply.complete(ClientReply.error(ErrorCode.PROTOCOL_ERROR, "Unknown compression algorithm"));
      return;
    }
    started = true;
    format = WireFormat.of(format().version, compression);
    if (authenticator != null) {
      reply.complete(ClientReply.of(new Authenticate(authenticator)));
    } else {
      logIn(new byte[0], new Ready(), reply);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // every outcome reaches the reply
  private void logIn(byte[] token, Message success, CompletableFuture<ClientReply> reply) {
    CompletableFuture.supplyAsync(
            () -> {
              if (!channel.isActive()) {
                throw new CancellationException();
              }
              return server.logins.acquire(token);
            },
            server.loginThreads)
        .whenCompleteAsync(
            (login, failure) -> {
              if (failure != null) {
                reply.complete(refusal(StepFuture.unwrap(failure)));
              } else {
                deadline.cancel(false);
                loggedIn.accept(login);
                reply.complete(ClientReply.of(success));
              }
            },
            channel.eventLoop());
  }

  /** The client has not logged in, so it learns nothing of the nodes. */
  private ClientReply refusal(Throwable failure) {
    server.metrics.refusedLogins.increment();
    if (failure instanceof LoginRejectedException) {
      return ClientReply.error(ErrorCode.AUTH_ERROR, String.valueOf(failure.getMessage()));
    } else if (failure instanceof RequestThrottlingException) {
      return ErrorReplies.of(failure);
    } else if (!(failure instanceof CancellationException)) {
      LOG.warn("A login could not be checked. {}", Failures.describe(failure));
    }
    return ClientReply.error(
        ErrorCode.SERVER_ERROR, "The proxy cannot reach its cluster. Its log says why");
  }
}
