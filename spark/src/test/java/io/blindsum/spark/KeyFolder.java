package io.blindsum.spark;

import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A folder with a keyring, its passphrase and a config. */
record KeyFolder(Path folder, String passphrase) {
  static KeyFolder with(Keyring keyring, Path folder) {
    KeyFolder keys = new KeyFolder(folder, UUID.randomUUID().toString());
    KeyringFile.create(keys.keyring(), keyring, keys.wrapper());
    return keys;
  }

  /** The first release's test keyring, which writes cells of format 1 until it is rotated. */
  static Keyring releasedKeyring() {
    return KeyringFile.open(
        Path.of("../tests/vectors/full.keyring"),
        Passphrase.wrapper("public test vectors".toCharArray()));
  }

  Path keyring() {
    return folder.resolve("blindsum.keys");
  }

  /** Writes the config anew, with these members of its {@code blindsum} section. */
  Path config(String policy) throws IOException {
    Files.writeString(folder.resolve("passphrase"), passphrase);
    return Files.writeString(
        folder.resolve("blindsum.conf"),
        "blindsum {\nkeyring = blindsum.keys\npassphrase-file = passphrase\n" + policy + "\n}");
  }

  void rotateAndActivate() {
    KeyringFile.update(keyring(), wrapper(), keyring -> keyring.rotate().activate());
  }

  private KeyWrapper wrapper() {
    return Passphrase.wrapper(passphrase.toCharArray());
  }
}
