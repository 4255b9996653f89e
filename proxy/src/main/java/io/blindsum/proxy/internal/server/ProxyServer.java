package io.blindsum.proxy.internal.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.blindsum.core.BlindsumException;
import io.blindsum.proxy.internal.cluster.Upstream;
import io.blindsum.proxy.internal.statement.ByteBudget;
import io.blindsum.proxy.internal.statement.Logins;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.timeout.WriteTimeoutHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Listens for clients, and holds what their connections share. Thread-safe. */
public final class ProxyServer implements AutoCloseable {
  /** How long requests in flight may take once the proxy closes. */
  private static final Duration DRAIN_TIME = Duration.ofSeconds(20);

  /** How long a client may leave one write unread. */
  private static final Duration WRITE_TIME = Duration.ofSeconds(60);

  /** Each waits for a node to check a password. */
  private static final int LOGIN_THREADS = 8;

  /** The most that one read takes in, and so what a connection holds while it must wait. */
  private static final int READ_BYTES = 16 * 1024;

  public final ProxyMetrics metrics = new ProxyMetrics();
  final ServerSettings settings;
  final Upstream upstream;
  final Logins logins;
  final ByteBudget requestBytes;
  final ByteBudget replyBytes;
  final ExecutorService loginThreads =
      Executors.newFixedThreadPool(
          LOGIN_THREADS, new DefaultThreadFactory("blindsum-proxy-login", true));

  /** One thread, so that only one long statement is parsed at a time. */
  final ExecutorService longTexts =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("blindsum-proxy-parser", true));

  private final Set<ClientConnection> connections = new HashSet<>();
  private @Nullable Channel listener;
  private @Nullable Channel statusListener;
  private volatile boolean closing;

  /** The caller closes the upstream and the logins, after this. */
  public ProxyServer(ServerSettings settings, Upstream upstream, Logins logins) {
    this.settings = settings;
    this.upstream = upstream;
    this.logins = logins;
    this.requestBytes = new ByteBudget(logins.limits.requests());
    this.replyBytes = new ByteBudget(logins.limits.store());
    metrics.gauge("connections", this::connectionCount);
    metrics.gauge("roles", logins::size);
    metrics.gauge("request_bytes", requestBytes::used);
    metrics.gauge("unread_reply_bytes", replyBytes::used);
  }

  /** Starts to take clients, and gives the address with its port. */
  public InetSocketAddress listen() {
    listener = bind(settings.address(), this::accept);
    return (InetSocketAddress) listener.localAddress();
  }

  /** Starts to serve health and metrics, and gives the address with its port. */
  public InetSocketAddress serveStatus(InetSocketAddress address) {
    statusListener = bind(address, channel -> StatusHandler.serve(channel, this));
    return (InetSocketAddress) statusListener.localAddress();
  }

  private Channel bind(InetSocketAddress address, Consumer<SocketChannel> accepted) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(upstream.eventLoops())
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childOption(
                ChannelOption.RCVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(64, 1024, READ_BYTES))
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accepted.accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new BlindsumException(
          "Cannot listen on %s: %s."
              .formatted(NetUtil.toSocketAddressString(address), bound.cause().getMessage()),
          bound.cause());
    }
    return bound.channel();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // closing cannot fail
  private synchronized void accept(SocketChannel channel) {
    if (closing || connections.size() >= settings.connections()) {
      metrics.refusedConnections.increment();
      channel.close();
      return;
    }
    if (settings.tls() != null) {
      channel.pipeline().addLast(settings.tls().newHandler(channel.alloc()));
    }
    ClientConnection connection = new ClientConnection(this, channel);
    connections.add(connection);
    channel
        .pipeline()
        .addLast(new WriteTimeoutHandler(WRITE_TIME.toSeconds(), SECONDS), connection);
  }

  synchronized void ended(ClientConnection connection) {
    connections.remove(connection);
    notifyAll();
  }

  private synchronized int connectionCount() {
    return connections.size();
  }

  /** Why clients should go to another proxy, if they should. */
  Optional<String> fault() {
    return Optional.ofNullable(
        closing ? "closing" : logins.reachCluster() ? null : "no connection to a node");
  }

  /** Takes no more clients or requests, and waits for the replies that are due. */
  @Override
  public void close() {
    closing = true;
    if (listener != null) {
      listener.close().awaitUninterruptibly();
    }
    try {
      drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (statusListener != null) {
      statusListener.close().awaitUninterruptibly();
    }
    loginThreads.shutdownNow();
    longTexts.shutdownNow();
  }

  private synchronized void drain() throws InterruptedException {
    connections.forEach(ClientConnection::drain);
    long end = System.nanoTime() + DRAIN_TIME.toNanos();
    while (!connections.isEmpty() && end - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    connections.forEach(ClientConnection::abort);
  }
}
