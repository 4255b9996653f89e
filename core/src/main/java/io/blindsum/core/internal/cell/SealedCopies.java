package io.blindsum.core.internal.cell;

import io.blindsum.core.internal.Primitives;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

/**
 * AES-GCM over one column's sealed copies. Not thread-safe.
 *
 * <p>The nonce is eight zero bytes and the cell's counter. The associated data is the cell up to
 * its sealed copy, the summand's digest, the column's binding and the row's key. Both are built in
 * arrays that serve cell after cell.
 */
final class SealedCopies {
  private final StreamCiphers ciphers;
  private final byte[] binding;
  private final byte[] nonce = new byte[Primitives.NONCE_LENGTH];
  private byte[] associated = {};

  /** It keeps the key schedules of that many streams, at about 1 kB each. */
  SealedCopies(byte[] binding, int streams) {
    this.ciphers = new StreamCiphers(streams);
    this.binding = binding;
  }

  /** Writes the sealed copy into a cell that is complete up to {@code start}. */
  void seal(SecretKey key, byte[] padded, byte[] cell, int start, byte[] digest, byte[] row) {
    try {
      Cipher cipher = begin(Cipher.ENCRYPT_MODE, key, cell, start, digest, row);
      cipher.doFinal(padded, 0, padded.length, cell, start);
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  /** Returns the padded value of an authentic cell. */
  byte[] open(SecretKey key, byte[] cell, int start, int end, byte[] digest, byte[] row) {
    try {
      Cipher cipher = begin(Cipher.DECRYPT_MODE, key, cell, start, digest, row);
      return cipher.doFinal(cell, start, end - start);
    } catch (AEADBadTagException e) {
      throw CellLayout.damaged();
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  private Cipher begin(int mode, SecretKey key, byte[] cell, int start, byte[] digest, byte[] row)
      throws GeneralSecurityException {
    int rowStart = start + digest.length + binding.length;
    int length = rowStart + row.length;
    if (associated.length < length) {
      associated = new byte[length];
    }
    System.arraycopy(cell, 0, associated, 0, start);
    System.arraycopy(digest, 0, associated, start, digest.length);
    System.arraycopy(binding, 0, associated, start + digest.length, binding.length);
    System.arraycopy(row, 0, associated, rowStart, row.length);
    System.arraycopy(cell, CellLayout.COUNTER, nonce, nonce.length - Integer.BYTES, Integer.BYTES);
    Cipher cipher = ciphers.cipherFor(key);
    cipher.init(mode, key, new GCMParameterSpec(8 * Primitives.TAG_LENGTH, nonce));
    cipher.updateAAD(associated, 0, length);
    return cipher;
  }
}
