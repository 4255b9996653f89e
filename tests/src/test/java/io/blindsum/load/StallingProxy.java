package io.blindsum.load;

import static io.blindsum.testing.SocketWork.inBackground;

import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Passes clients' bytes on to the shared node up to an allowance, and drops all after that. */
final class StallingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong allowance;

  StallingProxy(long bytes) throws IOException {
    allowance = new AtomicLong(bytes);
    inBackground(this::accept);
  }

  String contact() {
    return listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
  }

  boolean isStalled() {
    return allowance.get() < 0;
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      Socket node = new Socket(SharedNode.address().getAddress(), SharedNode.address().getPort());
      sockets.addAll(List.of(client, node));
      client.setTcpNoDelay(true);
      node.setTcpNoDelay(true);
      inBackground(() -> node.getInputStream().transferTo(client.getOutputStream()));
      inBackground(() -> forward(client, node));
    }
  }

  private void forward(Socket client, Socket node) throws IOException {
    byte[] buffer = new byte[8192];
    for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
      if (allowance.addAndGet(-count) >= 0) {
        node.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
