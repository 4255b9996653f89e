package io.blindsum.keys;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A server's process, whose environment has nothing but a home directory of its own. */
final class LoopbackServer implements AutoCloseable {
  private final Process process;

  /** Starts the command, and waits until it listens on the port. */
  LoopbackServer(Path home, int port, String... command) throws IOException {
    Path log = home.resolve("server.log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().clear();
    builder.environment().put("HOME", home.toString());
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive() || listens(port));
    if (!process.isAlive()) {
      throw new AssertionError(
          command[0] + ", which scripts/test installs, ended: " + Files.readString(log));
    }
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
