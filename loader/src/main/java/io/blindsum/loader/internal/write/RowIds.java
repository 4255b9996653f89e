package io.blindsum.loader.internal.write;

import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import javax.crypto.Cipher;

/**
 * The generated keys of one file's rows: the line number under AES, as a version 4 UUID. The same
 * secret and line always give the same id. Without the secret the ids look random, and show neither
 * the file nor the order of its rows. Not thread-safe.
 */
final class RowIds {
  private final Cipher block;

  /** Takes 32 bytes that depend on the file's whole content. */
  RowIds(byte[] secret) {
    block = Primitives.newBlockFunction(secret);
  }

  ByteBuffer of(long line) {
    byte[] id = block.update(ByteBuffer.allocate(16).putLong(8, line).array());
    id[6] = (byte) ((id[6] & 0x0f) | 0x40);
    id[8] = (byte) ((id[8] & 0x3f) | 0x80);
    return ByteBuffer.wrap(id);
  }
}
