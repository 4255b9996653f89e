package io.blindsum.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.connection.ConnectionInitException;
import com.datastax.oss.driver.api.core.connection.HeartbeatException;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.metadata.DefaultEndPoint;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.SslClosedEngineException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.lang.reflect.Proxy;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.nio.channels.ClosedChannelException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The failures that a relay on loopback cannot cause, or only slowly. */
class ConnectionFailuresTest {
  @Test
  void should_give_each_node_its_own_reason() {
    AllNodesFailedException failure =
        ofNodes(
            notConnected(new ConnectException("Connection refused")),
            notConnected(new ConnectTimeoutException("connection timed out")),
            notConnected(new NoRouteToHostException("No route to host")),
            notConnected(new ConnectException("Connection refused")));

    assertThat(ConnectionFailures.atFirstContact(failure, false))
        .containsPattern("at 127.0.0.1:900[03], 127.0.0.1:900[03]: Connection refused")
        .contains("at 127.0.0.1:9001: connecting timed out", "at 127.0.0.1:9002: No route to host")
        .doesNotContain("TLS");
  }

  @Test
  void should_call_a_silent_handshake_a_timeout() {
    Exception silence =
        new ConnectionInitException("failed", new SslHandshakeTimeoutException("timed out"));

    assertThat(ConnectionFailures.atFirstContact(ofNodes(silence), true))
        .startsWith("Timed out waiting for Cassandra at 127.0.0.1:9000");
  }

  @Test
  void should_call_each_way_of_losing_a_session_a_lost_connection() {
    for (Exception failure :
        new Exception[] {
          new NoNodeAvailableException(),
          ofNodes(new SslClosedEngineException("SSLEngine closed already")),
          new HeartbeatException(address(0), "Heartbeat request: timed out", null)
        }) {
      assertThat(Failures.describe(failure))
          .startsWith("Lost the connection to")
          .doesNotContain("TLS", "SSL");
    }
  }

  /** The driver tells of the socket's own failure only in a suppressed exception. */
  private static Exception notConnected(Exception reason) {
    Exception failure =
        new ConnectionInitException("step 1 (OPTIONS): failed", new ClosedChannelException());
    failure.addSuppressed(reason);
    return failure;
  }

  private static AllNodesFailedException ofNodes(Throwable... errors) {
    return AllNodesFailedException.fromErrors(
        IntStream.range(0, errors.length).mapToObj(i -> Map.entry(node(i), errors[i])).toList());
  }

  private static Node node(int number) {
    return (Node)
        Proxy.newProxyInstance(
            Node.class.getClassLoader(),
            new Class<?>[] {Node.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "getEndPoint" -> new DefaultEndPoint(address(number));
                  case "hashCode" -> number;
                  case "equals" -> arguments[0].hashCode() == number;
                  default -> "node" + number;
                });
  }

  private static InetSocketAddress address(int number) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 9000 + number);
  }
}
