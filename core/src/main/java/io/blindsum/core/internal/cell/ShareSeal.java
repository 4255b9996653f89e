package io.blindsum.core.internal.cell;

import static io.blindsum.core.internal.Primitives.NONCE_LENGTH;
import static io.blindsum.core.internal.Primitives.TAG_LENGTH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Seals one row of a table under AES-256-GCM, bound to the keyring, its active version, the table's
 * name and the row's index. Thread-safe.
 */
final class ShareSeal {
  static final int OVERHEAD = NONCE_LENGTH + TAG_LENGTH;

  private final SecretKey key;
  private final int keyringId;
  private final int version;

  ShareSeal(Keyring keyring) {
    keyringId = HexFormat.fromHexDigits(keyring.id());
    version = keyring.activeVersion();
    byte[] context = ByteBuffer.allocate(Integer.BYTES).putInt(version).array();
    // A full keyring's tables give away its private key, so their key is one that no writer has.
    byte[] secret =
        keyring.isWriter()
            ? keyring.fingerprint("cache", context)
            : keyring.version(version).orElseThrow().deriveSecret("cache", context);
    key = new SecretKeySpec(secret, "AES");
  }

  int keyringId() {
    return keyringId;
  }

  int version() {
    return version;
  }

  byte[] seal(String table, int index, byte[] row) {
    byte[] share = Arrays.copyOf(Primitives.randomBytes(NONCE_LENGTH), row.length + OVERHEAD);
    try {
      start(Cipher.ENCRYPT_MODE, table, index, share)
          .doFinal(row, 0, row.length, share, NONCE_LENGTH);
      return share;
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  byte[] open(String table, int index, byte[] share) {
    if (share.length < OVERHEAD) {
      throw damaged();
    }
    try {
      return start(Cipher.DECRYPT_MODE, table, index, share)
          .doFinal(share, NONCE_LENGTH, share.length - NONCE_LENGTH);
    } catch (AEADBadTagException e) {
      throw damaged();
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  static BlindsumException damaged() {
    return new BlindsumException("it is damaged, or was sealed under another key");
  }

  private Cipher start(int mode, String table, int index, byte[] share)
      throws GeneralSecurityException {
    Cipher cipher = Primitives.newGcm();
    cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * TAG_LENGTH, share, 0, NONCE_LENGTH));
    cipher.updateAAD(
        ByteBuffer.allocate(3 * Integer.BYTES)
            .putInt(keyringId)
            .putInt(version)
            .putInt(index)
            .array());
    cipher.updateAAD(table.getBytes(UTF_8));
    return cipher;
  }
}
