package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.cli.ConfigOptions;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export-writer",
    description = {
      "Write a keyring that can insert but cannot read, under a passphrase of its own.",
      "It covers the policy's Paillier, CKKS, BGV and sealed-only columns."
    },
    footer = {"%nExample:", "  blindsum keys export-writer sensor.keys --table plant.readings"})
final class ExportWriterCommand extends AbstractCommand {
  @Mixin private ConfigOptions config = new ConfigOptions();
  @Mixin private NewPassphrase newPassphrase = new NewPassphrase();

  @Parameters(paramLabel = "FILE", description = "The writer keyring to create.")
  private Path file = Path.of("");

  @Option(
      names = "--table",
      paramLabel = "KS.T",
      split = ",",
      description = "The tables that it may write. Default: all in the policy.")
  private List<String> tables = new ArrayList<>();

  @Override
  protected void run() {
    Policy policy = config.policy();
    List<ColumnSpec> columns = tables.isEmpty() ? allColumns(policy) : namedColumns(policy);
    try (CellEngine engine = CellEngine.create(config.keyring())) {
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
      Keyring writer = engine.writerKeyring(writable);
      KeyringFile.create(file, writer, ownWrapper());
      streams
          .out()
          .printf(
              "Created the writer keyring %s with key version %s, for:%n",
              file, writer.activeVersion());
      writable.forEach(column -> streams.out().println("  " + column.context()));
    }
  }

  /** A writer who knew the full keyring's passphrase would need only a copy of its file to read. */
  private KeyWrapper ownWrapper() {
    KeyWrapper wrapper = newPassphrase.wrapper(streams);
    try {
      KeyringFile.open(config.keyringFile(), wrapper);
    } catch (BlindsumException e) {
      return wrapper;
    }
    throw new BlindsumException(
        "A writer keyring needs another passphrase than the full keyring's.");
  }

  private List<ColumnSpec> allColumns(Policy policy) {
    List<ColumnSpec> columns = new ArrayList<>();
    for (TablePolicy table : policy.tables()) {
      if (table.keyspace().isEmpty()) {
        throw streams.usageError(
            "The policy has " + table + " in any keyspace, so name the tables with --table.");
      }
      columns.addAll(columnsOf(table, table.keyspace().get()));
    }
    return columns;
  }

  private List<ColumnSpec> namedColumns(Policy policy) {
    List<ColumnSpec> columns = new ArrayList<>();
    for (String name : tables) {
      QualifiedName named =
          QualifiedName.parse(name)
              .orElseThrow(
                  () -> streams.usageError("--table takes KEYSPACE.TABLE, not '" + name + "'."));
      TablePolicy table =
          policy
              .table(named.keyspace(), named.table())
              .orElseThrow(
                  () -> new BlindsumException("The policy has no encrypted table " + name + "."));
      columns.addAll(columnsOf(table, named.keyspace()));
    }
    return columns;
  }

  private static List<ColumnSpec> columnsOf(TablePolicy table, CqlIdentifier keyspace) {
    return table.columns().entrySet().stream()
        .map(column -> column.getValue().spec(keyspace, table.table(), column.getKey()))
        .toList();
  }
}
