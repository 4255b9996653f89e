package io.blindsum.proxy.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Tells the command's thread of SIGTERM or Ctrl-C, and keeps the JVM alive until it has closed. */
final class StopSignal implements AutoCloseable {
  /** Longer than the proxy drains, and shorter than what Kubernetes waits. */
  private static final Duration PATIENCE = Duration.ofSeconds(28);

  private final CountDownLatch signalled = new CountDownLatch(1);
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  /** A command that shares its JVM is stopped only by an interrupt. */
  void arm(boolean ownsProcess) {
    if (ownsProcess) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::signal, "blindsum-proxy-stop"));
    }
  }

  private void signal() {
    signalled.countDown();
    closed.completeOnTimeout(false, PATIENCE.toSeconds(), SECONDS).join();
  }

  void await() {
    try {
      signalled.await();
    } catch (InterruptedException stopped) {
      // It means the same, and draining must not be cut short by it.
    }
  }

  @Override
  public void close() {
    closed.complete(true);
  }
}
