package io.blindsum.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin with a command's standard streams. Commands never use those of {@link System}. */
@Command
public final class Streams {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec = CommandSpec.create();

  /** Standard input. */
  public InputStream in() {
    return root().in();
  }

  /** Results, in UTF-8. It is buffered, and flushed when the command ends. */
  public PrintWriter out() {
    return rootSpec().commandLine().getOut();
  }

  /** Progress and warnings. It is flushed at each line. */
  public PrintWriter err() {
    return rootSpec().commandLine().getErr();
  }

  /** Whether standard error is a terminal, on which a progress bar can be redrawn. */
  public boolean isErrorTerminal() {
    // Java cannot tell for standard error alone, so the launcher does.
    return ownsProcess() && Boolean.getBoolean("blindsum.stderr.tty");
  }

  /** Returns an exception that ends the command with {@link ExitStatus#WRONG_USAGE}. */
  public ParameterException usageError(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Whether the command has the process to itself, and so may use its terminal. */
  public boolean ownsProcess() {
    return root().ownsProcess();
  }

  private Blindsum root() {
    return (Blindsum) rootSpec().userObject();
  }

  /** Inside another mixin, {@code spec} is that mixin's and has no parent. */
  private CommandSpec rootSpec() {
    return spec.commandLine().getCommandSpec().root();
  }
}
