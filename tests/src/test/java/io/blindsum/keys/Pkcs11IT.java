package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.keys.KeyStoreWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.testing.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import javax.crypto.KeyGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wraps a keyring under a key that cannot leave a SoftHSM token. */
class Pkcs11IT {
  private static final String PIN = "123456";

  /** Runs in its own JVM, because SoftHSM finds its token through the environment. */
  public static void main(String[] arguments) throws Exception {
    Provider provider = Security.getProvider("SunPKCS11").configure(arguments[0]);
    Security.addProvider(provider);
    KeyStore store = KeyStore.getInstance("PKCS11", provider);
    store.load(null, PIN.toCharArray());
    Path file = Path.of(arguments[1]);
    if (!store.containsAlias("blindsum")) {
      KeyGenerator generator = KeyGenerator.getInstance("AES", provider);
      generator.init(256);
      store.setKeyEntry("blindsum", generator.generateKey(), null, null);
      KeyringFile.create(file, Keyring.generate(), KeyStoreWrapper.of(store, "blindsum", null));
    }
    Keyring keyring =
        KeyringFile.update(file, KeyStoreWrapper.of(store, "blindsum", null), Keyring::rotate);
    System.out.println("version " + keyring.newestVersion());
    System.out.println("extractable " + (store.getKey("blindsum", null).getEncoded() != null));
  }

  @Test
  void should_create_and_reopen_a_keyring_through_the_token(@TempDir Path directory)
      throws Exception {
    Path tokens = Files.createDirectory(directory.resolve("tokens"));
    Path softHsm =
        Files.writeString(
            directory.resolve("softhsm2.conf"), "directories.tokendir = " + tokens + "\n");
    Path provider =
        Files.writeString(
            directory.resolve("pkcs11.cfg"),
            """
        name = SoftHSM
        library = /usr/lib/softhsm/libsofthsm2.so
        slotListIndex = 0
        attributes(generate, CKO_SECRET_KEY, *) = {
          CKA_SENSITIVE = true
          CKA_EXTRACTABLE = false
        }
        """);
    ProcessBuilder initialise =
        new ProcessBuilder(
            "softhsm2-util",
            "--init-token",
            "--free",
            "--label",
            "test",
            "--pin",
            PIN,
            "--so-pin",
            PIN);
    ProcessBuilder rotate =
        Commands.java(
            Pkcs11IT.class,
            List.of(),
            provider.toString(),
            directory.resolve("blindsum.keys").toString());
    List.of(initialise, rotate)
        .forEach(process -> process.environment().put("SOFTHSM2_CONF", softHsm.toString()));

    Commands.finish(initialise).succeeded();
    assertThat(Commands.finish(rotate).succeeded().lines())
        .containsExactly("version 2", "extractable false");
    assertThat(Commands.finish(rotate).succeeded().lines())
        .containsExactly("version 3", "extractable false");
  }
}
