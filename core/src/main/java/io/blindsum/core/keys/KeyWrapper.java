package io.blindsum.core.keys;

/**
 * Protects the 32-byte key that a keyring file is sealed under. Implement it to keep that key in a
 * key management service or a hardware module.
 */
public interface KeyWrapper {
  /** Encrypts the key into at most 65,535 bytes, which are stored in the file in the clear. */
  byte[] wrap(byte[] key);

  /**
   * Reverses {@link #wrap}.
   *
   * @throws io.blindsum.core.BlindsumException if these bytes were not wrapped by this wrapper's
   *     key
   */
  byte[] unwrap(byte[] wrapped);
}
