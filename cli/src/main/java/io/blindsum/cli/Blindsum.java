package io.blindsum.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.cli.internal.Failures;
import io.blindsum.cli.internal.Logging;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code blindsum} command. Several runs may share a JVM, also at once. */
@Command(
    name = "blindsum",
    description = "Keeps Cassandra columns encrypted, and still lets the server add them up.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nModules that are built on first use add more commands, such as 'bench'.",
      "%nExample:",
      "  blindsum demo",
      "%nExit status: 0 done, 1 failed, 2 wrong usage, 3 finished with rejected rows."
    })
public final class Blindsum {
  private static final String UNDECODABLE = Character.toString(0xFFFD);

  private final InputStream in;
  private final boolean ownsProcess;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Blindsum(InputStream in, boolean ownsProcess) {
    this.in = in;
    this.ownsProcess = ownsProcess;
  }

  /** Runs a command and ends the JVM with its status. */
  public static void main(String[] arguments) {
    Logging.configure();
    // System.out would hide a full disk or a closed pipe.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    System.exit(new Blindsum(System.in, true).execute(out, System.err, arguments));
  }

  /** Runs a command in this JVM, with no terminal, and returns its {@link ExitStatus}. */
  public static int run(InputStream in, OutputStream out, OutputStream err, String... arguments) {
    return new Blindsum(in, false).execute(out, err, arguments);
  }

  InputStream in() {
    return in;
  }

  boolean ownsProcess() {
    return ownsProcess;
  }

  private int execute(OutputStream results, OutputStream messages, String[] arguments) {
    PrintWriter out = new PrintWriter(results, false, UTF_8);
    PrintWriter err = new PrintWriter(messages, true, UTF_8);
    CommandLine commandLine = commandLine().setOut(out).setErr(err);
    int status;
    try {
      if (arguments.length == 0) {
        commandLine.usage(err);
        status = ExitStatus.WRONG_USAGE;
      } else if (String.join("", arguments).contains(UNDECODABLE)) {
        // Going on would store other text than the user wrote.
        err.println("blindsum: An argument is not text in this locale's encoding. Use UTF-8.");
        status = ExitStatus.WRONG_USAGE;
      } else {
        status = commandLine.execute(arguments);
      }
    } catch (OutOfMemoryError | LinkageError e) {
      status = fail(e, commandLine);
    }
    if (out.checkError() && status != ExitStatus.FAILED) {
      err.println("blindsum: Cannot write to standard output, so the results are incomplete.");
      status = ExitStatus.FAILED;
    }
    err.flush();
    return status;
  }

  private CommandLine commandLine() {
    CommandLine commandLine = new CommandLine(this);
    String release = Blindsum.class.getPackage().getImplementationVersion();
    commandLine.getCommandSpec().version("blindsum " + (release == null ? "(no jar)" : release));
    ServiceLoader.load(Subcommand.class).stream()
        .sorted(Comparator.comparing(provider -> provider.type().getSimpleName()))
        .forEach(provider -> commandLine.addSubcommand(provider.get()));
    return commandLine
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(26)
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler((e, arguments) -> wrongUsage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> fail(e, command));
  }

  private static int wrongUsage(ParameterException e) {
    PrintWriter err = e.getCommandLine().getErr();
    String message = e.getMessage();
    if (e instanceof UnmatchedArgumentException unmatched
        && e.getCommandLine().getParent() == null) {
      message =
          "'" + unmatched.getUnmatched().get(0) + "' is not a command. Options follow the command.";
    }
    err.println("blindsum: " + message);
    UnmatchedArgumentException.printSuggestions(e, err);
    err.println("Try '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitStatus.WRONG_USAGE;
  }

  private static int fail(Throwable failure, CommandLine command) {
    command.getOut().flush();
    command.getErr().println("blindsum: " + Failures.describe(failure));
    if (Logging.isDebug()) {
      failure.printStackTrace(command.getErr());
    }
    return ExitStatus.FAILED;
  }
}
