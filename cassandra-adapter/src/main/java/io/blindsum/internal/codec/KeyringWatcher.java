package io.blindsum.internal.codec;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringSource;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cell engine that follows its keyring's source for as long as it is open. Thread-safe. */
public final class KeyringWatcher implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofSeconds(1);

  public final CellEngine engine;

  private final Consumer<String> problems;
  private final Thread thread;
  private volatile @Nullable String problem;
  private volatile boolean closed;

  private KeyringWatcher(String name, CellEngine engine, Consumer<String> problems) {
    this.engine = engine;
    this.problems = problems;
    // A thread of its own, since a key service may keep it waiting.
    this.thread = new Thread(this::watch, name + "-keyring");
    thread.setDaemon(true);
  }

  /**
   * Opens the keyring, and starts to watch it unless it is fixed.
   *
   * @param check throws for a keyring that this client cannot work with
   * @param problems is told why a changed keyring was not taken, once for each new reason
   */
  public static KeyringWatcher start(
      String name, KeyringSource source, Consumer<Keyring> check, Consumer<String> problems) {
    Supplier<Keyring> checked =
        () -> {
          Keyring keyring = source.get();
          check.accept(keyring);
          return keyring;
        };
    KeyringWatcher watcher =
        new KeyringWatcher(name, CellEngine.create(checked.get(), checked), problems);
    if (!source.isFixed()) {
      watcher.thread.start();
    }
    return watcher;
  }

  /** Why the keyring file as it is now is not in use, if it is not. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  private void watch() {
    try {
      while (!closed) {
        Thread.sleep(PERIOD.toMillis());
        look();
      }
    } catch (InterruptedException e) {
      // Closing ends the thread.
    }
  }

  private void look() {
    try {
      engine.refresh();
      problem = null;
    } catch (RuntimeException | LinkageError e) {
      String reason =
          e instanceof BlindsumException ? String.valueOf(e.getMessage()) : e.toString();
      String found = "The keyring was not reloaded, and the old keys stay in use: " + reason;
      if (!closed && !found.equals(problem)) {
        problem = found;
        problems.accept(found);
      }
    }
  }

  /** Closes the engine. It does not wait for a key service that ignores an interrupt. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    try (engine) {
      thread.join(PERIOD.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
