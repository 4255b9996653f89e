package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.Streams;
import io.blindsum.cli.Subcommand;
import picocli.CommandLine.Mixin;

/** A command that has its streams at hand, and is done unless it throws or sets another status. */
public abstract class AbstractCommand implements Subcommand {
  @Mixin protected Streams streams = new Streams();
  protected int status = ExitStatus.DONE;

  protected abstract void run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    run();
    return status;
  }
}
