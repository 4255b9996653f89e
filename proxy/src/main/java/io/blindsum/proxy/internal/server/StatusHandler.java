package io.blindsum.proxy.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Duration;

/** Answers one HTTP request for {@code /health} or {@code /metrics}. */
@SuppressWarnings("FutureReturnValueIgnored") // the connection closes whatever happens
final class StatusHandler extends SimpleChannelInboundHandler<HttpRequest> {
  private static final Duration LIFETIME = Duration.ofSeconds(5);

  private final ProxyServer server;
  private boolean answered;

  private StatusHandler(ProxyServer server) {
    this.server = server;
  }

  static void serve(SocketChannel channel, ProxyServer server) {
    channel.pipeline().addLast(new HttpServerCodec(), new StatusHandler(server));
    channel.eventLoop().schedule(() -> channel.close(), LIFETIME.toSeconds(), SECONDS);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
    if (answered) {
      return;
    }
    answered = true;
    FullHttpResponse response =
        switch (new QueryStringDecoder(request.uri()).rawPath()) {
          case "/health" ->
              server
                  .fault()
                  .map(fault -> response(HttpResponseStatus.SERVICE_UNAVAILABLE, fault + "\n"))
                  .orElseGet(() -> response(HttpResponseStatus.OK, "ok\n"));
          case "/metrics" -> response(HttpResponseStatus.OK, server.metrics.text());
          default -> response(HttpResponseStatus.NOT_FOUND, "Ask for /health or /metrics\n");
        };
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
  }

  private static FullHttpResponse response(HttpResponseStatus status, String text) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(text, UTF_8));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
    HttpUtil.setContentLength(response, response.content().readableBytes());
    HttpUtil.setKeepAlive(response, false);
    return response;
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    context.close();
  }
}
