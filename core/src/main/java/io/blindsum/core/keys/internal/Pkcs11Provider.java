package io.blindsum.core.keys.internal;

import io.blindsum.core.internal.WrapperMarkers;
import io.blindsum.core.keys.KeyStoreWrapper;
import io.blindsum.core.keys.KeyWrapper;
import java.nio.file.Path;

/** {@code pkcs11:CONFIG?alias=A}: an AES key that stays on a token. Thread-safe. */
public final class Pkcs11Provider extends KeyStoreProvider {
  @Override
  public String scheme() {
    return "pkcs11";
  }

  @Override
  KeyWrapper create(Path config, String alias, char[] password) {
    char[] pin = password.clone();
    return new KeyWrapper() {
      @Override
      public byte[] wrap(byte[] key) {
        return Pkcs11Token.use(
            config, pin, store -> KeyStoreWrapper.of(store, alias, null).wrap(key));
      }

      @Override
      public byte[] unwrap(byte[] wrapped) {
        // Before the login, since another wrapper's passphrase would count as a wrong PIN.
        WrapperMarkers.requireKeyStore(wrapped);
        return Pkcs11Token.use(
            config, pin, store -> KeyStoreWrapper.of(store, alias, null).unwrap(wrapped));
      }
    };
  }
}
