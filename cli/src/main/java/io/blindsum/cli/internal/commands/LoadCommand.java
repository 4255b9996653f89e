package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.internal.CannotConnectException;
import io.blindsum.cli.internal.Passphrases;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.LoadSummary;
import io.blindsum.loader.Loader;
import io.blindsum.policy.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum load}. A subclass can run the same options in another way. */
@Command(
    name = "load",
    description = {
      "Loads CSV or JSON Lines files into a table.",
      "For a new table it infers the types, creates the table and adds its policy to the config. A load that was stopped goes on where it was when you run it again."
    },
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExample:",
      "  blindsum load staff.csv --table hr.staff --key id --encrypt salary,bonus"
    })
public class LoadCommand extends AbstractCommand {
  private static final List<String> PLAIN = List.of("none");

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Files with the same columns, gzipped or not; - is standard input.")
  private List<String> files = new ArrayList<>();

  @Option(names = "--table", paramLabel = "KS.T", required = true, description = "The table.")
  private String table = "";

  @Option(
      names = "--key",
      paramLabel = "COLS",
      description = "The primary key, as a,b or (a,b),c. Default: a generated row_id.")
  private @Nullable String key;

  @Option(
      names = "--encrypt",
      paramLabel = "COLS",
      split = ",",
      description = "The columns to encrypt, or 'none'. Default: all but the key.")
  private @Nullable List<String> encrypt;

  @Option(
      names = "--scheme",
      paramLabel = "S",
      description = "The scheme of encrypted numbers. Default: symmetria.")
  private @Nullable String scheme;

  @Option(
      names = "--encoder",
      paramLabel = "E",
      description = "The encoder of encrypted numbers. Default: direct.")
  private @Nullable String encoder;

  @Option(
      names = "--type",
      paramLabel = "[COL=]TYPE",
      split = ",(?![^<]*>)",
      splitSynopsisLabel = ",",
      description = "CQL types in place of the inferred ones.")
  private List<String> types = new ArrayList<>();

  @Option(
      names = "--scale",
      paramLabel = "[COL=]N",
      split = ",",
      description = "The decimal places that are summed. Default: the most in the files.")
  private List<String> scales = new ArrayList<>();

  @Option(
      names = "--replication",
      paramLabel = "N",
      description = "Replicas of a new keyspace. Default: 3, or fewer on fewer nodes.")
  private @Nullable Integer replication;

  @Option(names = "--later-wins", description = "Of different rows with one key, keep the later.")
  private boolean laterWins;

  @Option(
      names = "--dry-run",
      description = "Show the schema, the policy and the expected size, and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Where bad rows go. Default: KS.T.rejects.csv beside the config.")
  private @Nullable Path rejects;

  @Option(
      names = "--max-errors",
      paramLabel = "N",
      description = "Stop once more than N rows are rejected.")
  private long maxErrors = Long.MAX_VALUE;

  @Option(names = "--restart", description = "Ignore the checkpoint and write every row.")
  private boolean restart;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description =
          "The most batches in flight. Default: 8 for each node, up to 64,"
              + " and at least 32 over all MPI ranks.")
  private @Nullable Integer concurrency;

  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @ArgGroup(exclusive = false, validate = false, heading = "%nOverriding what is detected:%n")
  private FormatOptions format = new FormatOptions();

  @Override
  protected void run() {
    LoadOptions options = options();
    try (LoadProgress progress =
        new LoadProgress(streams.err(), streams.isErrorTerminal(), System::nanoTime)) {
      if (dryRun) {
        Policy policy =
            Files.exists(connection.configFile()) ? connection.policy() : Policy.builder().build();
        streams
            .out()
            .print(new Loader(options, progress).preview(policy, schemaIfReachable(progress)));
        return;
      }
      status = load(options, connection, progress);
    }
  }

  /** Runs the load, and returns the exit status. */
  protected int load(LoadOptions options, ConnectionOptions connection, LoadListener progress) {
    return report(
        new Loader(options, progress)
            .loadFollowing(connection::openPlain, connection.configFile(), keyring()));
  }

  /** Prints a summary, and returns the exit status that it calls for. */
  protected final int report(LoadSummary summary) {
    streams.out().println(summary.describe());
    return summary.rejected() > 0 ? ExitStatus.REJECTED_ROWS : ExitStatus.DONE;
  }

  /** Ends the command as wrong usage if it was given standard input. */
  protected final void requireFiles(String complaint) {
    if (files.contains("-")) {
      throw streams.usageError(complaint);
    }
  }

  /** Unless it needs a prompt, the keyring is unsealed while the files are being read. */
  private Supplier<KeyringSource> keyring() {
    Policy policy = connection.policy();
    if (PLAIN.equals(encrypt) || Passphrases.given(policy).isEmpty()) {
      return connection::openKeyringSource;
    }
    return CompletableFuture.supplyAsync(
            connection::openKeyringSource, task -> new Thread(task).start())
        ::join;
  }

  private @Nullable Metadata schemaIfReachable(LoadListener listener) {
    try (CqlSession session = connection.openPlain()) {
      return session.getMetadata();
    } catch (CannotConnectException e) {
      listener.note(
          "The table is taken to be new, since its schema cannot be read. " + e.getMessage());
      return null;
    }
  }

  private LoadOptions options() {
    try {
      LoadOptions options =
          new LoadOptions(table)
              .withFormat(format.toFormat())
              .withKey(key)
              .withEncrypted(PLAIN.equals(encrypt) ? List.of() : encrypt)
              .withScheme(scheme)
              .withEncoder(encoder)
              .withReplication(replication)
              .withRejects(rejects)
              .withMaxErrors(maxErrors)
              .withLaterWins(laterWins)
              .withRestart(restart)
              .withConcurrency(concurrency);
      if (encrypt != null && (encrypt.isEmpty() || encrypt.contains(""))) {
        throw new BlindsumException("--encrypt takes column names, or 'none'");
      }
      FormatOptions.forEachColumn(types, options::withType);
      FormatOptions.forEachColumn(
          scales, (column, scale) -> options.withScale(column, Integer.parseInt(scale)));
      for (String file : files) {
        if (file.equals("-")) {
          options.withStream("standard input", streams.in());
        } else {
          options.withFile(Path.of(file));
        }
      }
      return options;
    } catch (NumberFormatException e) {
      throw streams.usageError("--scale takes a whole number, as in --scale price=2");
    } catch (BlindsumException e) {
      throw streams.usageError(String.valueOf(e.getMessage()));
    }
  }
}
