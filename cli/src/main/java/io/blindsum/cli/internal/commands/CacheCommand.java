package io.blindsum.cli.internal.commands;

import io.blindsum.cli.Streams;
import io.blindsum.cli.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code blindsum cache}: holds {@code build}. */
@Command(
    name = "cache",
    description = "Build the file of precomputed tables that sessions load at start-up.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = BuildCommand.class,
    footer = {"%nExample:", "  blindsum cache build"})
public final class CacheCommand implements Subcommand {
  @Mixin private Streams streams = new Streams();

  @Override
  public Integer call() {
    throw streams.usageError("Say what to do with the cache, as in 'blindsum cache build'.");
  }
}
