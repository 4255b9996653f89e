package io.blindsum.keys;

import io.blindsum.testing.Commands;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AuthProvider;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Security;
import java.util.Map;
import javax.crypto.KeyGenerator;

/** Makes PKCS#12 files and SoftHSM tokens, each with an AES key named {@code blindsum}. */
final class KeyStores {
  private KeyStores() {}

  static KeyStore pkcs12(Path file, String password) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    KeyGenerator generator = KeyGenerator.getInstance("AES");
    generator.init(256);
    store.setKeyEntry("blindsum", generator.generateKey(), password.toCharArray(), null);
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, password.toCharArray());
    }
    return store;
  }

  /** The variable through which a new JVM finds the tokens of a directory. */
  static Map<String, String> softHsm(Path directory) throws IOException {
    Path tokens = Files.createDirectories(directory.resolve("tokens"));
    Path config =
        Files.writeString(
            directory.resolve("softhsm2.conf"), "directories.tokendir = " + tokens + "\n");
    return Map.of("SOFTHSM2_CONF", config.toString());
  }

  /** Makes an empty token, and its configuration {@code LABEL.cfg}. All have the same name. */
  static Path newToken(Path directory, String label, String pin) throws Exception {
    ProcessBuilder initialise =
        new ProcessBuilder(
            "softhsm2-util",
            "--init-token",
            "--free",
            "--label",
            label,
            "--pin",
            pin,
            "--so-pin",
            pin);
    initialise.environment().putAll(softHsm(directory));
    String slot = Commands.finish(initialise).succeeded().out().replaceAll("(?s).* slot ", "");
    return Files.writeString(
        directory.resolve(label + ".cfg"),
        """
        name = SoftHSM
        library = /usr/lib/softhsm/libsofthsm2.so
        slot = %s
        attributes(generate, CKO_SECRET_KEY, *) = {
          CKA_SENSITIVE = true
          CKA_EXTRACTABLE = false
        }
        """
            .formatted(slot.strip()));
  }

  /** Puts the key on a token, and stays logged in. The JVM must have {@link #softHsm}. */
  static KeyStore generateKey(Path config, String pin)
      throws IOException, GeneralSecurityException {
    KeyStore store =
        KeyStore.getInstance(
            "PKCS11", Security.getProvider("SunPKCS11").configure(config.toString()));
    store.load(null, pin.toCharArray());
    KeyGenerator generator = KeyGenerator.getInstance("AES", store.getProvider());
    generator.init(256);
    store.setKeyEntry("blindsum", generator.generateKey(), null, null);
    return store;
  }

  static void logOut(KeyStore token) throws GeneralSecurityException {
    ((AuthProvider) token.getProvider()).logout();
  }
}
