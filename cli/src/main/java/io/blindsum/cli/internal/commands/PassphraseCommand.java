package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ConfigOptions;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyringFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "passphrase",
    description =
        "Seal the keyring under a new passphrase. Its keys and the data stay as they are.",
    footer = {"%nExample:", "  blindsum keys passphrase --new-passphrase-file next.txt"})
final class PassphraseCommand extends AbstractCommand {
  @Mixin private ConfigOptions config = new ConfigOptions();
  @Mixin private NewPassphrase newPassphrase = new NewPassphrase();

  @Override
  protected void run() {
    if (config.policy().keyWrapperUri().isPresent()) {
      throw new BlindsumException(
          "The config's key-wrapper seals this keyring, so it has no passphrase of its own. Move it"
              + " to one with 'blindsum keys rewrap --to passphrase'. A key store's password is"
              + " changed with the store's own tool.");
    }
    config.keyring(); // Fails on a wrong passphrase before the new one is asked for.
    KeyringFile.rewrap(config.keyringFile(), config.keyWrapper(), newPassphrase.wrapper(streams));
    streams.out().println("Changed the passphrase of " + config.keyringFile());
    streams.out().flush();
    streams
        .err()
        .println(
            "Update BLINDSUM_PASSPHRASE or the passphrase-file. Copies and archives of the keyring keep the old passphrase.");
  }
}
