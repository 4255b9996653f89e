package io.blindsum.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/**
 * Records what a Spark driver sends from one port. The driver binds to {@link #HIDDEN} and tells
 * its executors of {@link #SHOWN}, where this relay has the same port.
 */
final class DriverTap implements AutoCloseable {
  static final String HIDDEN = "127.0.0.1";
  static final String SHOWN = "127.0.0.2";

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getAllByName(SHOWN)[0]);
  private final List<ByteArrayOutputStream> connections = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  DriverTap() throws IOException {
    threads.execute(this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  /** All that was sent so far, with a character for each byte. */
  String sent() {
    return connections.stream()
        .map(bytes -> bytes.toString(ISO_8859_1))
        .collect(Collectors.joining());
  }

  private void accept() {
    try {
      while (true) {
        Socket executor = server.accept();
        Socket driver = new Socket(InetAddress.getAllByName(HIDDEN)[0], port());
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        connections.add(sent);
        threads.execute(() -> copy(executor, driver, OutputStream.nullOutputStream()));
        threads.execute(() -> copy(driver, executor, sent));
      }
    } catch (IOException closed) {
      // This tap is closed, or the driver has stopped.
    }
  }

  private static void copy(Socket from, Socket to, OutputStream record) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        record.write(buffer, 0, length);
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException closed) {
      // Either side has gone.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }
}
