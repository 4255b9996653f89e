package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.maintenance.ReencryptionReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum reencrypt}: moves a table's cells to the active key version. */
@Command(
    name = "reencrypt",
    description = "Move cells to the active key version and the policy's scheme, in a live table.",
    footer = {"%nExample:", "  blindsum reencrypt --table shop.orders --columns total"})
public final class ReencryptCommand extends AbstractCommand {
  @Mixin private TableSelection table = new TableSelection();
  @Mixin private MaintenanceOptions options = new MaintenanceOptions();
  @Mixin private CheckpointOption checkpoint = new CheckpointOption();

  @Option(
      names = "--columns",
      paramLabel = "COLS",
      split = ",",
      converter = ColumnNameConverter.class,
      description = "Default: all encrypted columns but those with equality.")
  private List<CqlIdentifier> columns = new ArrayList<>();

  @Override
  protected void run() {
    Path file = checkpoint.file(options.connection.configFile(), table, "reencrypt");

    ReencryptionReport result =
        options.run(
            table.consistency(), job -> job.reencrypt(table.name().toString(), columns, file));
    streams.out().printf("Re-encrypted %d of %d cells.%n", result.rewrittenCells(), result.cells());
    if (result.failedRows() > 0) {
      throw new BlindsumException(
          "Rows that could not be re-encrypted: " + result.failedRows() + ". Nothing is lost.");
    }
  }
}
