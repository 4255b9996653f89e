package io.blindsum.core.encoder.insecure;

import java.math.BigInteger;

/**
 * Encrypts with no one-time mask, so <b>ciphertexts can give their values away</b>. Implementations
 * are thread-safe.
 */
public interface InsecureEncryptor<C> extends AutoCloseable {
  C encrypt(BigInteger value);

  @Override
  default void close() {}
}
