package io.blindsum.bench.internal.product;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A relay on loopback that carries at most so many bits a second each way, over all connections.
 */
final class ThrottledRelay implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  /** How long a piece takes, and so how much of an idle link's time can be made up. */
  private static final long PIECE_NANOS = 2_000_000;

  private final InetSocketAddress target;
  private final double nanosPerByte;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong upFreeAt = new AtomicLong(System.nanoTime());
  private final AtomicLong downFreeAt = new AtomicLong(System.nanoTime());

  /** Zero megabits means no limit. */
  ThrottledRelay(InetSocketAddress target, int megabits) throws IOException {
    this.target = target;
    this.nanosPerByte = megabits == 0 ? 0 : 8000.0 / megabits;
    start(this::accept);
  }

  /** Runs a relay with no limit to this port of loopback, until standard input ends. */
  public static void main(String[] arguments) throws IOException {
    try (ThrottledRelay relay =
        new ThrottledRelay(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])),
            0)) {
      System.out.println(ListeningProcess.LISTENING + "127.0.0.1:" + relay.address().getPort());
      System.in.readAllBytes();
    }
  }

  InetSocketAddress address() {
    return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket node = new Socket(target.getAddress(), target.getPort());
        sockets.addAll(List.of(client, node));
        client.setTcpNoDelay(true);
        node.setTcpNoDelay(true);
        start(() -> carry(client, node, upFreeAt));
        start(() -> carry(node, client, downFreeAt));
      }
    } catch (IOException closed) {
      // The relay has been closed.
    }
  }

  private void carry(Socket from, Socket to, AtomicLong freeAt) {
    byte[] piece = new byte[(int) Math.min(BUFFER_BYTES, PIECE_NANOS / nanosPerByte)];
    try (from;
        to) {
      for (int length; (length = from.getInputStream().read(piece)) > 0; ) {
        long takes = (long) (length * nanosPerByte);
        long earliest = System.nanoTime() - PIECE_NANOS;
        long arrival = freeAt.updateAndGet(free -> (free - earliest > 0 ? free : earliest) + takes);
        for (long left; (left = arrival - System.nanoTime()) > 0; ) {
          LockSupport.parkNanos(left);
        }
        to.getOutputStream().write(piece, 0, length);
      }
    } catch (IOException closed) {
      // The other direction has ended the connection.
    } finally {
      sockets.removeAll(List.of(from, to));
    }
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
