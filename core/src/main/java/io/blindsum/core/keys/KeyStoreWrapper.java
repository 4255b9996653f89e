package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.WrapperMarkers;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.Provider;
import java.security.ProviderException;
import java.util.Arrays;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a keyring's key with AES-GCM under an AES key from a {@link KeyStore}, such as a PKCS#12
 * file or a PKCS#11 token. A token's key never leaves the token. Thread-safe.
 */
public final class KeyStoreWrapper implements KeyWrapper {
  private static final byte MARKER = WrapperMarkers.KEY_STORE;
  private static final int PREFIX_LENGTH = 1 + Primitives.NONCE_LENGTH;
  private static final String GCM = "AES/GCM/NoPadding";

  private final Provider provider;
  private final Key key;
  private final String alias;

  private KeyStoreWrapper(Provider provider, Key key, String alias) {
    this.provider = provider;
    this.key = key;
    this.alias = alias;
  }

  /**
   * Uses the AES key that a loaded store holds under {@code alias}.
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
    return new KeyStoreWrapper(store.getProvider(), key, alias);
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
    WrapperMarkers.requireKeyStore(wrapped);
    try {
      return apply(
          Cipher.DECRYPT_MODE, wrapped, Arrays.copyOfRange(wrapped, PREFIX_LENGTH, wrapped.length));
    } catch (GeneralSecurityException | ProviderException e) {
      throw new BlindsumException("the key store's key " + alias + " does not open it", e);
    }
  }

  private byte[] apply(int mode, byte[] prefix, byte[] input) throws GeneralSecurityException {
    // A token's key works only in the token's own cipher. A file's provider has none.
    Cipher cipher =
        provider.getService("Cipher", GCM) != null
            ? Cipher.getInstance(GCM, provider)
            : Primitives.newGcm();
    byte[] nonce = Arrays.copyOfRange(prefix, 1, PREFIX_LENGTH);
    return Primitives.gcm(cipher, mode, key, nonce, new byte[] {MARKER}, input);
  }
}
