package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.cells.Encrypter;
import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What a user would build without Blindsum: AES-256-GCM with a random nonce in front, and one
 * reused cipher for each thread. Thread-safe.
 */
public final class AesGcm implements Encrypter<ByteBuffer> {
  private static final int NONCE = Primitives.NONCE_LENGTH;
  private static final int TAG = Primitives.TAG_LENGTH;
  private static final ThreadLocal<Cipher> CIPHERS = ThreadLocal.withInitial(Primitives::newGcm);

  private final SecretKey key;

  /** Takes a key of 32 bytes. */
  public AesGcm(byte[] key) {
    this.key = new SecretKeySpec(key, "AES");
  }

  @Override
  public ByteBuffer encrypt(long value) {
    return encrypt(value, null);
  }

  /** Binds the cell to a row's key, if there is one. */
  public ByteBuffer encrypt(long value, @Nullable ByteBuffer rowKey) {
    byte[] cell = new byte[NONCE + Long.BYTES + TAG];
    ByteBuffer.wrap(cell).put(Primitives.randomBytes(NONCE));
    byte[] plain = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    try {
      cipherFor(Cipher.ENCRYPT_MODE, cell, rowKey).doFinal(plain, 0, plain.length, cell, NONCE);
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
    return ByteBuffer.wrap(cell);
  }

  public long decrypt(ByteBuffer stored) {
    return decrypt(stored, null);
  }

  public long decrypt(ByteBuffer stored, @Nullable ByteBuffer rowKey) {
    byte[] cell = new byte[stored.remaining()];
    stored.get(stored.position(), cell);
    try {
      Cipher cipher = cipherFor(Cipher.DECRYPT_MODE, cell, rowKey);
      return ByteBuffer.wrap(cipher.doFinal(cell, NONCE, cell.length - NONCE)).getLong();
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  @Override
  public BigInteger total(List<ByteBuffer> cells) {
    return BigInteger.valueOf(cells.stream().mapToLong(this::decrypt).sum());
  }

  private Cipher cipherFor(int mode, byte[] cell, @Nullable ByteBuffer rowKey)
      throws GeneralSecurityException {
    Cipher cipher = CIPHERS.get();
    cipher.init(mode, key, new GCMParameterSpec(TAG * Byte.SIZE, cell, 0, NONCE));
    if (rowKey != null) {
      cipher.updateAAD(rowKey);
    }
    return cipher;
  }
}
