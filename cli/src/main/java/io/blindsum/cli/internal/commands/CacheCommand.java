package io.blindsum.cli.internal.commands;

import picocli.CommandLine.Command;

/** {@code blindsum cache}: holds {@code build}. */
@Command(
    name = "cache",
    description = "Build the file of precomputed tables that sessions load at start-up.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = BuildCommand.class,
    footer = {"%nExample:", "  blindsum cache build"})
public final class CacheCommand extends AbstractCommand {

  @Override
  protected void run() {
    throw streams.usageError("Say what to do with the cache, as in 'blindsum cache build'.");
  }
}
