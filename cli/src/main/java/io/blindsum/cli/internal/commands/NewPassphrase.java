package io.blindsum.cli.internal.commands;

import io.blindsum.cli.Streams;
import io.blindsum.cli.internal.Passphrases;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.policy.Policy;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for a second passphrase, beside the one that opens the keyring. */
final class NewPassphrase {
  private static final String VARIABLE = "BLINDSUM_NEW_PASSPHRASE";

  @Option(
      names = "--new-passphrase-file",
      paramLabel = "FILE",
      description = "A file with the new passphrase. Default: " + VARIABLE + ", or a prompt.")
  private @Nullable Path file;

  KeyWrapper wrapper(Streams streams) {
    return Policy.builder().build().keyWrapper(Map.of(), () -> read(false, streams));
  }

  /** The same as the password or PIN of a key store. The caller wipes the array. */
  char[] storePassword(Streams streams) {
    return read(true, streams);
  }

  private char[] read(boolean forStore, Streams streams) {
    if (file != null) {
      return Policy.builder().withPassphraseFile(file).build().passphrase(Map.of()).orElseThrow();
    }
    String variable = System.getenv(VARIABLE);
    if (variable != null) {
      return variable.toCharArray();
    }
    try {
      return Passphrases.typed(forStore, streams.ownsProcess());
    } catch (BlindsumException e) {
      throw new BlindsumException(
          e.getMessage() + " It can also come from --new-passphrase-file or " + VARIABLE + ".", e);
    }
  }
}
