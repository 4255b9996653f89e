package io.blindsum.core.keys.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyStoreWrapper;
import io.blindsum.core.keys.KeyWrapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;

/** {@code pkcs12:FILE?alias=A}: an AES key in a PKCS#12 file. Thread-safe. */
public final class Pkcs12Provider extends KeyStoreProvider {
  @Override
  public String scheme() {
    return "pkcs12";
  }

  @Override
  KeyWrapper create(Path file, String alias, char[] password) {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(in, password);
      return KeyStoreWrapper.of(store, alias, password);
    } catch (IOException | GeneralSecurityException e) {
      throw new BlindsumException(
          e.getCause() instanceof UnrecoverableKeyException
              ? "wrong password for the key store " + file
              : file + " cannot be read as a PKCS#12 key store",
          e);
    }
  }
}
