package io.blindsum.proxy.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.ProtocolConstants.Opcode;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.proxy.internal.cluster.SchemaEvents;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.protocol.WireFormat;
import io.blindsum.proxy.internal.server.RequestWindow.Slot;
import io.blindsum.proxy.internal.statement.ClientSession;
import io.blindsum.proxy.internal.statement.ErrorReplies;
import io.blindsum.proxy.internal.statement.Login;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection, from its first frame to its last reply. Its state belongs to its event
 * loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a channel's failures close it
final class ClientConnection extends ChannelInboundHandlerAdapter
    implements FrameReader.RequestHandler, SchemaEvents.SchemaWatcher {
  /** The most bytes in a frame before the login. */
  private static final int HANDSHAKE_BYTES = 8 * 1024;

  /** A longer text takes milliseconds to parse, during which an event loop would serve no one. */
  private static final int SHORT_TEXT = 8 * 1024;

  private static final int EVENT_STREAM = -1;

  /** How long a client may take to close its side. To close first could destroy the last reply. */
  private static final Duration FAREWELL = Duration.ofSeconds(1);

  private final ProxyServer server;
  private final SocketChannel channel;
  private final RequestWindow window;
  private final FrameReader reader;
  private final FrameWriter writer;
  private final Handshake handshake;
  private @Nullable ClientSession session;
  private boolean draining;
  private boolean saidFarewell;
  private boolean ended;

  ClientConnection(ProxyServer server, SocketChannel channel) {
    this.server = server;
    this.channel = channel;
    this.window = new RequestWindow(server.requestBytes);
    this.reader = new FrameReader(channel, window, this);
    this.writer = new FrameWriter(channel, window, server.replyBytes, this::progress);
    this.handshake = new Handshake(server, channel, this::start);
  }

  private void start(Login login) {
    InetSocketAddress address =
        Objects.requireNonNullElse(server.settings.advertised(), channel.localAddress());
    session = new ClientSession(server.logins, login, address);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    reader.read((ByteBuf) bytes);
  }

  @Override
  public WireFormat format(int version) {
    return handshake.format(version);
  }

  @Override
  public int frameLimit() {
    return session == null ? HANDSHAKE_BYTES : server.logins.limits.frame();
  }

  @Override
  public boolean isReady() {
    return !writer.hasBacklog() && (session != null || window.isEmpty());
  }

  @Override
  public void onRequest(Frame request, Slot slot) {
    ClientSession.PendingReply reply = slot.reply;
    WireFormat format = handshake.format(request.protocolVersion);
    int stream = request.streamId;
    boolean wasLoggedIn = session != null;
    server.metrics.requests.increment();
    reply.whenComplete(
        (result, failure) -> {
          ClientReply answer = failure == null ? result : ErrorReplies.of(failure);
          if (answer.message() instanceof Error) {
            server.metrics.errors.increment();
            if (!wasLoggedIn) {
              stopReading(); // It runs on the event loop, as the whole handshake does.
            }
          }
          writer.send(format, stream, answer, slot);
          if (failure != null && StepFuture.unwrap(failure) instanceof NoNodeAvailableException) {
            drain(); // As a node that goes down would. The client may have a newer password by now.
          }
        });
    if (draining) {
      reply.complete(
          ClientReply.error(ErrorCode.OVERLOADED, "The proxy is closing this connection"));
    } else if (request.message.opcode == Opcode.OPTIONS) {
      reply.complete(Handshake.SUPPORTED);
    } else if (session == null) {
      handshake.answer(request.message, reply);
    } else {
      answer(session, request, reply);
    }
  }

  private void answer(ClientSession session, Frame request, ClientSession.PendingReply reply) {
    switch (request.message.opcode) {
      case Opcode.QUERY, Opcode.PREPARE, Opcode.EXECUTE, Opcode.BATCH -> {
        long characters = ClientSession.textLength(request.message);
        int most = server.logins.limits.textCharacters();
        if (characters <= SHORT_TEXT) {
          session.start(request, reply);
        } else if (characters <= most) {
          server.longTexts.execute(() -> session.start(request, reply));
        } else {
          reply.complete(
              ClientReply.error(
                  ErrorCode.INVALID,
                  "The proxy takes "
                      + most
                      + " characters of statements in a request. Bind the values, or give it a larger heap"));
        }
      }
      case Opcode.REGISTER -> {
        // It has no events of nodes, since the client sees only one.
        if (((Register) request.message)
            .eventTypes.contains(ProtocolConstants.EventType.SCHEMA_CHANGE)) {
          session.login.role.events.add(this);
        }
        reply.complete(ClientReply.of(new Ready()));
      }
      default -> {
        stopReading();
        reply.complete(
            ClientReply.error(ErrorCode.PROTOCOL_ERROR, "This connection has logged in already"));
      }
    }
  }

  @Override
  public void onSkipped(int stream, Slot slot, ClientReply reason) {
    server.metrics.errors.increment();
    writer.send(handshake.format(), stream, reason, slot);
    if (session == null) {
      stopReading();
    }
  }

  @Override
  public void onOtherVersion(int version, int stream) {
    writer.send(WireFormat.refuseVersion(version, stream), null);
    stopReading();
  }

  @Override
  public void onMalformed(int stream, String reason) {
    server.metrics.malformedFrames.increment();
    writer.send(
        handshake.format(),
        Math.max(stream, 0),
        ClientReply.error(ErrorCode.PROTOCOL_ERROR, reason),
        null);
    stopReading();
  }

  @Override
  public void changed(SchemaChangeEvent event) {
    channel
        .eventLoop()
        .execute(
            () -> {
              if (session != null && !saidFarewell) {
                writer.send(
                    handshake.format(),
                    EVENT_STREAM,
                    ClientReply.of(session.login.shown.show(event)),
                    null);
              }
            });
  }

  @Override
  public void interrupted() {
    drain();
  }

  /**
   * Refuses new requests, and closes once those in flight have their replies. Any thread may call
   * it.
   */
  void drain() {
    channel
        .eventLoop()
        .execute(
            () -> {
              draining = true;
              progress();
            });
  }

  void abort() {
    channel.close();
  }

  /** Closes after the replies that are due, of which the caller sends at least one. */
  private void stopReading() {
    draining = true;
    reader.stop();
  }

  private void progress() {
    if (!draining || !window.isEmpty()) {
      reader.resume();
    } else if (!channel.isActive()) {
      end();
    } else if (writer.isEmpty() && !saidFarewell) {
      saidFarewell = true;
      reader.stop();
      SslHandler tls = channel.pipeline().get(SslHandler.class);
      if (tls != null) {
        tls.closeOutbound();
      } else {
        channel.shutdownOutput();
      }
      channel.eventLoop().schedule(this::abort, FAREWELL.toSeconds(), SECONDS);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    stopReading();
    window.abandonReads();
    progress();
  }

  /** The connection counts, and keeps its login, until its last request has ended. */
  private void end() {
    if (!ended) {
      ended = true;
      if (session != null) {
        session.login.role.events.remove(this);
        server.logins.release(session.login);
      }
      server.ended(this);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    if (failure.getCause() instanceof SSLException) {
      server.metrics.refusedHandshakes.increment();
    } else if (!(failure instanceof IOException || failure instanceof WriteTimeoutException)) {
      ErrorReplies.logUnforeseen(failure);
    }
    channel.close();
  }
}
