package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.cli.ExitStatus;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.maintenance.Maintenance;
import io.blindsum.maintenance.Migration;
import io.blindsum.maintenance.MigrationReport;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum migrate}: fills the table that {@code stored-as} names from the old one. */
@Command(
    name = "migrate",
    description = "Copy a table to the encrypted one that stored-as names, and compare the two.",
    footer = {
      "%nExample, with stored-as and migration = dual-write in the policy:",
      "  blindsum migrate --table shop.orders --create-only",
      "  (give that policy to every instance of the application)",
      "  blindsum migrate --table shop.orders",
      "%nIf the old table has encrypted columns, put its old entry in migrate-from."
    })
public final class MigrateCommand extends AbstractCommand {
  private enum Origin {
    INSERT,
    UPDATE
  }

  @Mixin private TableSelection table = new TableSelection();
  @Mixin private MaintenanceOptions options = new MaintenanceOptions();
  @Mixin private CheckpointOption checkpoint = new CheckpointOption();

  @Option(names = "--create-only", description = "Only create the stored table.")
  private boolean createOnly;

  @Option(names = "--compare-only", description = "Only compare the two tables.")
  private boolean compareOnly;

  @Option(
      names = "--offline",
      description = "Work without dual-write: nothing writes to either table meanwhile.")
  private boolean offline;

  @Option(
      names = "--from",
      paramLabel = "TABLE",
      description =
          "The old table, if it is plain and has another name. An encrypted one goes in the policy's migrate-from.")
  private @Nullable String from;

  @Option(
      names = "--rows-made-by",
      paramLabel = "HOW",
      description =
          "insert (the default): a row stays when all its columns become null. update: it goes.")
  private Origin origin = Origin.INSERT;

  @Option(
      names = "--settle",
      paramLabel = "SECONDS",
      description = "How long a row may differ while a write is under way. Default: 10.")
  private int settleSeconds = 10;

  @Override
  protected void run() {
    if (createOnly && compareOnly) {
      throw streams.usageError("--create-only and --compare-only exclude each other.");
    } else if (settleSeconds < 0) {
      throw streams.usageError("--settle must be 0 or more.");
    }
    Path file = checkpoint.file(options.connection.configFile(), table, "migrate");
    status = options.run(table.consistency(), job -> migrate(job, file));
  }

  private int migrate(Maintenance job, Path checkpointFile) {
    CqlIdentifier old = from == null ? null : CqlNames.parse(from);
    Migration migration = job.prepareMigration(table.name().toString(), old, offline);
    if (createOnly) {
      streams.out().println("The stored table is ready.");
      return ExitStatus.DONE;
    }
    if (!compareOnly) {
      MigrationReport copy = migration.copy(checkpointFile, origin == Origin.INSERT);
      streams.out().printf("Copied %d rows.%n", copy.rows()).flush();
      if (copy.problems() > 0) {
        throw new BlindsumException(
            "Rows that could not be copied: "
                + copy.problems()
                + ". Mend them, and run this again.");
      }
    }
    Duration settle = Duration.ofSeconds(offline ? 0 : settleSeconds);
    MigrationReport comparison = migration.compare(settle, !compareOnly);
    if (comparison.problems() > 0) {
      throw new BlindsumException(
          "Rows that differ: %d. Do not cut over. Does every writer of the table use dual-write?"
              .formatted(comparison.problems()));
    }
    streams.out().printf("The tables agree in all %d rows.%n", comparison.rows());
    streams.err().println("The old table's files and snapshots keep its values until dropped.");
    return ExitStatus.DONE;
  }
}
