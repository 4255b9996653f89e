package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.ProviderException;
import java.security.Security;
import java.util.Arrays;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a keyring's key with AES-GCM under an AES key from a {@link KeyStore}, such as a PKCS#12
 * file or a PKCS#11 token. A token's key never leaves the token. Thread-safe.
 */
public final class KeyStoreWrapper implements KeyWrapper {
  private static final byte MARKER = 'K';
  private static final int PREFIX_LENGTH = 1 + Primitives.NONCE_LENGTH;

  private final Key key;
  private final String alias;

  private KeyStoreWrapper(Key key, String alias) {
    this.key = key;
    this.alias = alias;
  }

  /**
   * Uses the AES key that a loaded store holds under {@code alias}. A PKCS#11 store's provider must
   * be installed with {@link Security#addProvider}.
   *
   * @param password the entry's password, or null where the store needs none
   * @throws BlindsumException if there is no such key or it cannot be read
   */
  public static KeyWrapper of(KeyStore store, String alias, char @Nullable [] password) {
    Key key;
    try {
      key = store.getKey(alias, password);
    } catch (GeneralSecurityException | ProviderException e) {
      throw new BlindsumException(
          "Cannot read the key store's entry " + alias + ": " + e.getMessage(), e);
    }
    if (key == null || !key.getAlgorithm().equalsIgnoreCase("AES")) {
      throw new BlindsumException("The key store has no AES key named " + alias);
    }
    return new KeyStoreWrapper(key, alias);
  }

  @Override
  public byte[] wrap(byte[] plain) {
    byte[] prefix = Primitives.randomBytes(PREFIX_LENGTH);
    prefix[0] = MARKER;
    try {
      return Primitives.concatenate(prefix, apply(Cipher.ENCRYPT_MODE, prefix, plain));
    } catch (GeneralSecurityException | ProviderException e) {
      throw new BlindsumException(
          "The key store's key " + alias + " cannot encrypt with AES-GCM", e);
    }
  }

  @Override
  public byte[] unwrap(byte[] wrapped) {
    if (wrapped.length < PREFIX_LENGTH + Primitives.TAG_LENGTH || wrapped[0] != MARKER) {
      throw new BlindsumException("it is not sealed by a key store's key");
    }
    try {
      return apply(
          Cipher.DECRYPT_MODE, wrapped, Arrays.copyOfRange(wrapped, PREFIX_LENGTH, wrapped.length));
    } catch (GeneralSecurityException | ProviderException e) {
      throw new BlindsumException("the key store's key " + alias + " does not open it", e);
    }
  }

  private byte[] apply(int mode, byte[] prefix, byte[] input) throws GeneralSecurityException {
    byte[] nonce = Arrays.copyOfRange(prefix, 1, PREFIX_LENGTH);
    return Primitives.gcm(mode, key, nonce, new byte[] {MARKER}, input);
  }
}
