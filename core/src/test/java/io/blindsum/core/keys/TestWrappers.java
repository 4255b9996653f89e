package io.blindsum.core.keys;

import io.blindsum.core.Cells;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.crypto.spec.SecretKeySpec;

/** Wrappers that are quick, where a passphrase is slow on purpose. */
final class TestWrappers {
  static final char[] PASSWORD = "changeit".toCharArray();

  private TestWrappers() {}

  /** A key from a PKCS#12 store that has been saved and loaded again. */
  static KeyWrapper pkcs12(int seed) throws GeneralSecurityException, IOException {
    return KeyStoreWrapper.of(pkcs12Store(seed), "blindsum", PASSWORD);
  }

  static KeyStore pkcs12Store(int seed) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry("blindsum", new SecretKeySpec(Cells.seed(seed), "AES"), PASSWORD, null);
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    store.store(saved, PASSWORD);
    store.load(new ByteArrayInputStream(saved.toByteArray()), PASSWORD);
    return store;
  }
}
