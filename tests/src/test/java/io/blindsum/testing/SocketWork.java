package io.blindsum.testing;

import java.io.IOException;

/** A part of a relay, which runs until one of its sockets is closed. */
public interface SocketWork {
  void run() throws IOException;

  static void inBackground(SocketWork work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException ignored) {
                // A closed socket is how each of these threads ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
