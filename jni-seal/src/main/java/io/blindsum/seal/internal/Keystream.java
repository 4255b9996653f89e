package io.blindsum.seal.internal;

import io.blindsum.core.internal.Primitives;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The randomness, tens of KiB, that one encryption takes: AES-256-CTR under a key that is drawn
 * from {@link SecureRandom} for that encryption alone. Thread-safe.
 */
final class Keystream {
  private static final IvParameterSpec FIRST_COUNTER = new IvParameterSpec(new byte[16]);

  /** The JVM switches to AES instructions after a number of calls, so the steps are small. */
  private static final byte[] ZEROS = new byte[512];

  private Keystream() {}

  /** Overwrites the array with random bytes. */
  static void fill(byte[] bytes) {
    int length = bytes.length;
    byte[] key = Primitives.randomBytes(Primitives.KEY_LENGTH);
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), FIRST_COUNTER);
      int filled = 0;
      int fed = 0;
      for (; fed + ZEROS.length < length; fed += ZEROS.length) {
        filled += cipher.update(ZEROS, 0, ZEROS.length, bytes, filled);
      }
      cipher.doFinal(ZEROS, 0, length - fed, bytes, filled);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM has no AES-256-CTR", e);
    } finally {
      Arrays.fill(key, (byte) 0);
    }
  }
}
