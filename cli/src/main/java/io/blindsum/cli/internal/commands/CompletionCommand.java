package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code blindsum completion}: the script that completes commands and options in a shell. */
@Command(
    name = "completion",
    description = "Print the completion script for bash and zsh.",
    footer = {"%nExample:", "  source <(blindsum completion)"})
public final class CompletionCommand implements Subcommand {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() {
    CommandSpec root = spec.root();
    root.commandLine().getOut().println(AutoComplete.bash(root.name(), root.commandLine()));
    return ExitStatus.DONE;
  }
}
