package io.blindsum.loader.internal.write;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/**
 * The generated keys of one file's rows: the line number under AES, as a version 4 UUID. The same
 * secret and line always give the same id. Without the secret the ids look random, and show neither
 * the file nor the order of its rows. Not thread-safe.
 */
final class RowIds {
  private final Cipher block;

  /** Takes 32 bytes that depend on the file's whole content. */
  @SuppressWarnings("InsecureCryptoUsage") // Single blocks, as a pseudorandom function.
  RowIds(byte[] secret) {
    try {
      block = Cipher.getInstance("AES/ECB/NoPadding");
      block.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(secret, "AES"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has AES-256", e);
    }
  }

  ByteBuffer of(long line) {
    byte[] id = block.update(ByteBuffer.allocate(16).putLong(8, line).array());
    id[6] = (byte) ((id[6] & 0x0f) | 0x40);
    id[8] = (byte) ((id[8] & 0x3f) | 0x80);
    return ByteBuffer.wrap(id);
  }
}
