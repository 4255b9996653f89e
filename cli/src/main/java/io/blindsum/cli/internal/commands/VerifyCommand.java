package io.blindsum.cli.internal.commands;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.maintenance.VerificationReport;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code blindsum verify}: opens every cell of a table. */
@Command(
    name = "verify",
    description = "Check every cell of a table, count cells by key version, and list damaged rows.",
    footer = {"%nExample:", "  blindsum verify --table shop.orders"})
public final class VerifyCommand extends AbstractCommand {
  @Mixin private TableSelection table = new TableSelection();
  @Mixin private MaintenanceOptions options = new MaintenanceOptions();

  @Override
  protected void run() {
    String name = table.name().toString();
    VerificationReport result = options.run(table.consistency(), job -> job.verify(name));
    print(result.oldTableCounts(), " in the old table");
    print(result.counts(), "");
    if (result.damagedRows() > 0) {
      throw new BlindsumException("Damaged rows: " + result.damagedRows() + ".");
    }
    streams.out().println("No cell is damaged.");
  }

  private void print(List<VerificationReport.VersionCount> counts, String where) {
    for (VerificationReport.VersionCount count : counts) {
      streams
          .out()
          .printf(
              "%s%s: %d cells of key version %d%n",
              CqlNames.cql(count.column()), where, count.cells(), count.keyVersion());
    }
  }
}
