package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.core.keys.KeyringFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum keys retire}: removes a key version that nothing needs any more. */
@Command(
    name = "retire",
    description =
        "Archive and remove an old key version, unless a cell on any replica needs it. It stays for equality columns that use it.",
    footer = {"%nExample:", "  blindsum keys retire 1"})
public final class RetireCommand extends AbstractCommand {
  @Mixin private MaintenanceOptions options = new MaintenanceOptions();

  @Parameters(paramLabel = "VERSION", description = "A version older than the active one.")
  private int version;

  @Option(
      names = "--settle",
      paramLabel = "SECONDS",
      description = "How long running clients get to move off the version. Default: 10.")
  private int settleSeconds = 10;

  @Override
  protected void run() {
    if (settleSeconds < 0) {
      throw streams.usageError("--settle must be 0 or more.");
    }
    Duration settle = Duration.ofSeconds(settleSeconds);
    AtomicReference<Path> archive = new AtomicReference<>();
    ConnectionOptions connection = options.connection;
    Runnable removeKey =
        () ->
            archive.set(
                KeyringFile.retire(connection.keyringFile(), connection.keyWrapper(), version));
    Runnable narrowKey =
        () ->
            archive.set(
                KeyringFile.narrow(connection.keyringFile(), connection.keyWrapper(), version));
    int tables =
        options.run(ConsistencyLevel.ALL, job -> job.retire(version, settle, removeKey, narrowKey));
    streams.out().printf("Retired key version %d. Tables scanned: %d.%n", version, tables);
    streams.out().printf("Keep %s for as long as you keep older backups.%n", archive.get());
    streams.out().flush();
    streams
        .err()
        .println(
            "Give the keyring to every client, and export reader keyrings anew. Until then they still open that version.");
  }
}
