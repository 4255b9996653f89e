package io.blindsum.core.internal.cell;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Writes a large file while another thread syncs it, so that the disk works while the caller does
 * and little is left to wait for at the end. Not thread-safe.
 */
final class DurableOutput {
  static final int BYTES_BETWEEN_SYNCS = 16 << 20;

  private final OutputStream out;
  private final Sync sync;
  private CompletableFuture<?> background = CompletableFuture.completedFuture(true);
  private long unsynced;

  /** Returns once all that was written is on the disk. */
  @FunctionalInterface
  interface Sync {
    void run() throws IOException;
  }

  DurableOutput(OutputStream out, Sync sync) {
    this.out = out;
    this.sync = sync;
  }

  void write(byte[] bytes) throws IOException {
    out.write(bytes);
    unsynced += bytes.length;
    if (unsynced >= BYTES_BETWEEN_SYNCS && background.isDone()) {
      awaitBackground();
      unsynced = 0;
      background = CompletableFuture.runAsync(this::syncInBackground);
    }
  }

  /** Returns once all is on the disk. */
  void finish() throws IOException {
    awaitBackground();
    sync.run();
  }

  private void syncInBackground() {
    try {
      sync.run();
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /** Linux reports lost data to one sync only, so a later success must not hide a failure. */
  private void awaitBackground() throws IOException {
    try {
      background.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
    }
  }
}
