package io.blindsum.cli.internal.commands;

import picocli.CommandLine.Command;

/** {@code blindsum keys}: holds the commands that show and change a keyring. */
@Command(
    name = "keys",
    description = "List, rotate or retire key versions, export a keyring or change what seals it.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ListCommand.class,
      RotateCommand.class,
      ActivateCommand.class,
      ExportWriterCommand.class,
      ExportReaderCommand.class,
      PassphraseCommand.class,
      RewrapCommand.class,
      RetireCommand.class
    },
    footer = {"%nExample:", "  blindsum keys rotate"})
public final class KeysCommand extends AbstractCommand {

  @Override
  protected void run() {
    throw streams.usageError("Say what to do with the keys, as in 'blindsum keys list'.");
  }
}
