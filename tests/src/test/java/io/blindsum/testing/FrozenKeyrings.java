package io.blindsum.testing;

import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The keyrings in {@code vectors}, which share one passphrase. */
public final class FrozenKeyrings {
  private FrozenKeyrings() {}

  public static Keyring open(Path file) throws IOException {
    char[] passphrase = Files.readString(Path.of("vectors", "passphrase")).strip().toCharArray();
    return KeyringFile.open(file, Passphrase.wrapper(passphrase));
  }
}
