package io.blindsum.cli;

import static io.blindsum.testing.SocketWork.inBackground;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between clients and a node, and breaks down once it has passed an allowance of bytes. */
final class DroppingRelay implements AutoCloseable {
  enum Breakdown {
    /** Connections are reset and new ones refused, as when the node's process dies. */
    RESET,
    /** Connections are closed in good order, and so is each new one, as by a load balancer. */
    HANG_UP,
    /** Connections stay open, and nothing more comes through. */
    SILENCE
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final InetSocketAddress node;
  private final AtomicLong allowance;
  private final Breakdown breakdown;

  /** The bytes of both directions count. */
  DroppingRelay(InetSocketAddress node, long bytes, Breakdown breakdown) throws IOException {
    this.node = node;
    this.allowance = new AtomicLong(bytes);
    this.breakdown = breakdown;
    inBackground(this::accept);
  }

  String contact() {
    return listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      Socket server = new Socket(node.getAddress(), node.getPort());
      sockets.addAll(List.of(client, server));
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      client.setSoLinger(breakdown == Breakdown.RESET, 0);
      inBackground(() -> forward(client, server));
      inBackground(() -> forward(server, client));
    }
  }

  private void forward(Socket from, Socket to) throws IOException {
    byte[] buffer = new byte[8192];
    for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
      if (allowance.addAndGet(-count) >= 0) {
        to.getOutputStream().write(buffer, 0, count);
      } else if (breakdown == Breakdown.RESET) {
        close();
      } else if (breakdown == Breakdown.HANG_UP) {
        closeSockets();
      }
    }
    to.close();
  }

  private void closeSockets() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    closeSockets();
  }
}
