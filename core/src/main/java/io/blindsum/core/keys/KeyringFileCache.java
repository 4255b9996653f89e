package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Remembers what the last bytes of a keyring file opened to, or why they did not. Thread-safe. */
final class KeyringFileCache {
  /** A file that did not open is tried again after this, since its key service may be back. */
  static final Duration RETRY_PAUSE = Duration.ofSeconds(5);

  private final Path file;
  private final Supplier<KeyWrapper> first;
  private final Supplier<KeyWrapper> later;
  private final LongSupplier clock;
  private final ReentrantLock opening = new ReentrantLock();
  private @Nullable KeyWrapper wrapper;
  private @Nullable OpenedContent opened;
  private volatile @Nullable FailedContent failed;

  private record OpenedContent(ByteBuffer content, Keyring keyring) {}

  private record FailedContent(ByteBuffer content, BlindsumException failure, long time) {
    BlindsumException again() {
      return new BlindsumException(String.valueOf(failure.getMessage()), failure);
    }
  }

  KeyringFileCache(
      Path file, Supplier<KeyWrapper> first, Supplier<KeyWrapper> later, LongSupplier clock) {
    this.file = file;
    this.first = first;
    this.later = later;
    this.clock = clock;
  }

  Keyring get() {
    FailedContent known = failed;
    // While one thread tries a file again, the others do not wait for a service that may still be
    // down.
    if (known != null
        && opening.isLocked()
        && known.content().equals(ByteBuffer.wrap(KeyringFile.read(file)))) {
      throw known.again();
    }
    opening.lock();
    try {
      return contentOf(KeyringFile.read(file));
    } finally {
      opening.unlock();
    }
  }

  private Keyring contentOf(byte[] bytes) {
    ByteBuffer content = ByteBuffer.wrap(bytes);
    FailedContent known = failed;
    if (opened != null && opened.content().equals(content)) {
      return opened.keyring();
    } else if (known != null
        && known.content().equals(content)
        && clock.getAsLong() - known.time() < RETRY_PAUSE.toNanos()) {
      throw known.again();
    }
    try {
      opened = new OpenedContent(content, open(bytes));
      failed = null;
      return opened.keyring();
    } catch (BlindsumException e) {
      failed = new FailedContent(content, e, clock.getAsLong());
      throw e;
    }
  }

  /** The passphrase, the credentials or the wrapper itself may have changed with the file. */
  private Keyring open(byte[] content) {
    if (wrapper == null) {
      return openWith(first.get(), content);
    }
    try {
      return openWith(wrapper, content);
    } catch (BlindsumException stale) {
      if (TimedWrapper.timedOut(stale)) {
        throw stale; // The file is that wrapper's kind, and a second wait would only double the
        // first.
      }
      KeyWrapper fresh;
      try {
        fresh = later.get();
      } catch (BlindsumException e) {
        throw new BlindsumException(stale.getMessage() + ". " + e.getMessage(), e);
      }
      if (fresh.equals(wrapper)) {
        throw stale;
      }
      return openWith(fresh, content);
    }
  }

  private Keyring openWith(KeyWrapper candidate, byte[] content) {
    Keyring keyring = KeyringFile.unseal(file, content, candidate);
    wrapper = candidate;
    return keyring;
  }
}
