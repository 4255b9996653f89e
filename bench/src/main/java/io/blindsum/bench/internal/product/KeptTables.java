package io.blindsum.bench.internal.product;

import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Settings;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import java.nio.file.Files;
import java.nio.file.Path;

/** A suite's node and keyring. With the setting {@code directory}, both last for the next run. */
record KeptTables(Settings settings) {
  BenchNode node() {
    return isKept() ? settings.equipment().nodeIn(file("node")) : settings.equipment().node();
  }

  /** The data is public, so the passphrase can be too. */
  Keyring keyring() {
    if (!isKept()) {
      return Keyring.generate();
    }
    Path file = file("benchmark.keys");
    KeyWrapper wrapper = Passphrase.wrapper("benchmark".toCharArray());
    if (!Files.exists(file)) {
      KeyringFile.create(file, Keyring.generate(), wrapper);
    }
    return KeyringFile.open(file, wrapper);
  }

  private boolean isKept() {
    return !settings.text("directory").isEmpty();
  }

  private Path file(String name) {
    return Path.of(settings.text("directory"), name);
  }
}
