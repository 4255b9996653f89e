package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ConfigOptions;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "rotate",
    description = "Add a key version. Nothing is written with it until 'keys activate'.",
    footer = {"%nExample:", "  blindsum keys rotate"})
final class RotateCommand extends AbstractCommand {
  @Mixin private ConfigOptions config = new ConfigOptions();

  @Override
  protected void run() {
    config.keyring(); // Checks that the file is the one that the config's keyring-id names.
    Keyring rotated =
        KeyringFile.update(config.keyringFile(), config.keyWrapper(), Keyring::rotate);
    streams
        .out()
        .printf(
            "Added key version %s. Version %s is still active.%n",
            rotated.newestVersion(), rotated.activeVersion());
    streams.out().flush();
    streams
        .err()
        .printf(
            "Back up %s and give it to every reader. Export reader keyrings anew. Then run 'blindsum keys activate'.%n",
            config.keyringFile());
  }
}
