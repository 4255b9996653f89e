package io.blindsum.cli.internal.commands;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export-writer",
    description = {
      "Write a keyring that can insert but cannot read, under a passphrase of its own.",
      "It covers the policy's Paillier, CKKS, BGV and sealed-only columns."
    },
    footer = {"%nExample:", "  blindsum keys export-writer sensor.keys --table plant.readings"})
final class ExportWriterCommand extends AbstractCommand {
  @Mixin private KeyringExport export = new KeyringExport();

  @Option(
      names = "--table",
      paramLabel = "KS.T",
      split = ",",
      description = "The tables that it may write. Default: all in the policy.")
  private List<String> tables = new ArrayList<>();

  @Override
  protected void run() {
    Policy policy = export.config.policy();
    List<ColumnSpec> columns =
        tables.isEmpty()
            ? allColumns(policy)
            : tables.stream()
                .flatMap(name -> export.columnsOf(name).values().stream())
                .flatMap(List::stream)
                .toList();
    try (CellEngine engine = CellEngine.create(export.config.keyring())) {
      List<ColumnSpec> writable = new ArrayList<>();
      for (ColumnSpec column : columns) {
        if (engine.isWritableByWriter(column)) {
          writable.add(column);
        } else {
          streams
              .err()
              .printf(
                  "warning: %s is left out, since %s encrypts with the key that also reads.%n",
                  column.context(), column.scheme().orElse("equality"));
        }
      }
      if (writable.isEmpty()) {
        throw new BlindsumException(
            "No column can be written by a writer keyring. It takes the scheme paillier, ckks, bgv or none.");
      }
      export.create(engine.writerKeyring(writable), writable);
    }
  }

  private List<ColumnSpec> allColumns(Policy policy) {
    List<ColumnSpec> columns = new ArrayList<>();
    for (TablePolicy table : policy.tables()) {
      if (table.keyspace().isEmpty()) {
        throw streams.usageError(
            "The policy has " + table + " in any keyspace, so name the tables with --table.");
      }
      KeyringExport.columnsOf(table, table.keyspace().get()).values().forEach(columns::addAll);
    }
    return columns;
  }
}
