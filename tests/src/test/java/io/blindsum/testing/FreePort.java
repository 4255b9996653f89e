package io.blindsum.testing;

import java.io.IOException;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds ports below the ephemeral range, which no outgoing connection can take meanwhile. */
public final class FreePort {
  // Each of Maven's forks has a range of its own. Local clusters choose their ports from 20,000 up.
  private static final AtomicInteger NEXT =
      new AtomicInteger(
          10_000
              + 2500 * (Integer.getInteger("blindsum.test.fork", 0) % 4)
              + (int) (ProcessHandle.current().pid() % 1500));

  private FreePort() {}

  /** Returns a port on which nothing listens, and never the same one twice. */
  public static int find() {
    while (true) {
      try (ServerSocket probe = new ServerSocket(NEXT.getAndIncrement())) {
        return probe.getLocalPort();
      } catch (IOException ignored) {
        // Taken, so try the next.
      }
    }
  }
}
