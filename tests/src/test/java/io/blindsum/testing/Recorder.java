package io.blindsum.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** A relay on loopback, in front of the test's node, that keeps every byte that passes. */
public final class Recorder implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<ByteArrayOutputStream> streams = new CopyOnWriteArrayList<>();

  private final Supplier<InetSocketAddress> target;
  private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

  public Recorder() throws IOException {
    this(SharedNode::address);
  }

  /** A relay to whichever node is named when a client connects. */
  public Recorder(Supplier<InetSocketAddress> target) throws IOException {
    this.target = target;
    threads.execute(this::accept);
  }

  public InetSocketAddress address() {
    return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
  }

  /** All that has passed in either direction, one character a byte. */
  public String traffic() {
    return streams.stream().map(stream -> stream.toString(ISO_8859_1)).collect(joining("\n"));
  }

  /** Lets nothing pass until {@link #release}. */
  public void hold() {
    gate = new CompletableFuture<>();
  }

  public void release() {
    gate.complete(null);
  }

  public void forget() {
    streams.forEach(ByteArrayOutputStream::reset);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        InetSocketAddress address = target.get();
        Socket node = new Socket(address.getAddress(), address.getPort());
        sockets.addAll(List.of(client, node));
        threads.execute(() -> relay(client, node));
        threads.execute(() -> relay(node, client));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void relay(Socket from, Socket to) {
    ByteArrayOutputStream record = new ByteArrayOutputStream();
    streams.add(record);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[16 * 1024];
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        record.write(buffer, 0, length);
        gate.join();
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException closed) {
      // Either end has gone, and closing both sockets tells the other.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }
}
