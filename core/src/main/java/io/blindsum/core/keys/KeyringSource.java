package io.blindsum.core.keys;

import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Where a client gets its keyring, at start-up and whenever it looks for changes. Thread-safe.
 *
 * <p>A file is read through its name each time, so it may be replaced in any way, as by swapping a
 * symbolic link. Its wrapper is called only when its bytes have changed.
 */
public final class KeyringSource {
  private final Supplier<Keyring> keyring;
  private final boolean fixed;

  private KeyringSource(Supplier<Keyring> keyring, boolean fixed) {
    this.keyring = keyring;
    this.fixed = fixed;
  }

  /** A keyring that never changes. */
  public static KeyringSource fixed(Keyring keyring) {
    return new KeyringSource(() -> keyring, true);
  }

  /** A keyring file under one wrapper, which is opened when it is first needed. */
  public static KeyringSource of(Path file, KeyWrapper wrapper) {
    return of(file, () -> wrapper, () -> wrapper);
  }

  /**
   * The same for a file whose wrapper may change.
   *
   * @param first gives the wrapper with which the file is first opened
   * @param later is called whenever the last wrapper does not open a changed file
   */
  public static KeyringSource of(
      Path file, Supplier<KeyWrapper> first, Supplier<KeyWrapper> later) {
    return new KeyringSource(
        new KeyringFileCache(file, first, later, System::nanoTime)::get, false);
  }

  /**
   * The keyring as it is now, which is the same object until the file changes.
   *
   * @throws io.blindsum.core.BlindsumException if the file does not open
   */
  public Keyring get() {
    return keyring.get();
  }

  /** Whether {@link #get} always gives the same keyring. */
  public boolean isFixed() {
    return fixed;
  }
}
