package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ConfigOptions;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "activate",
    description = "Write with the newest key version. Every reader must have it first.",
    footer = {"%nExample:", "  blindsum keys activate"})
final class ActivateCommand extends AbstractCommand {
  @Mixin private ConfigOptions config = new ConfigOptions();

  @Override
  protected void run() {
    Keyring current = config.keyring();
    if (current.activate().activeVersion() == current.activeVersion()) {
      streams
          .out()
          .printf(
              "Key version %s is the newest, and is already active.%n", current.activeVersion());
      return;
    }
    Keyring activated =
        KeyringFile.update(config.keyringFile(), config.keyWrapper(), Keyring::activate);
    streams.out().println("Key version " + activated.activeVersion() + " is now active.");
    streams.out().flush();
    streams
        .err()
        .printf(
            "Give %s to the clients that write, which take it with no restart. Export writer keyrings anew.%n",
            config.keyringFile());
  }
}
