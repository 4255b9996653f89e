package io.blindsum.cli.internal.commands;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.ReaderKeys;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export-reader",
    description = {
      "Write a keyring that reads some columns and no others, under a passphrase of its own.",
      "Export it anew after each 'keys rotate', and before 'keys activate'."
    },
    footer = {
      "%nExample:",
      "  blindsum keys export-reader payroll.keys --table hr.staff --columns salary"
    })
final class ExportReaderCommand extends AbstractCommand {
  @Mixin private KeyringExport export = new KeyringExport();

  @ArgGroup(exclusive = false, multiplicity = "1..*")
  private List<TableColumns> tables = new ArrayList<>();

  private static final class TableColumns {
    @Option(
        names = "--table",
        required = true,
        paramLabel = "KS.T",
        description = "A table that it may read. Repeat it, each time with its own --columns.")
    String table = "";

    @Option(
        names = "--columns",
        paramLabel = "COLS",
        split = ",",
        converter = ColumnNameConverter.class,
        description = "Default: all the table's encrypted columns.")
    @Nullable List<CqlIdentifier> columns;
  }

  @Override
  protected void run() {
    Map<String, List<ColumnSpec>> chosen = new LinkedHashMap<>();
    tables.forEach(table -> choose(table, chosen));
    Policy policy = export.config.policy();
    requireOwnKeys(policy, chosen);
    Keyring full = export.config.keyring();
    KeyringCheck.require(policy, full);
    List<ColumnSpec> columns = chosen.values().stream().flatMap(List::stream).toList();
    export.create(ReaderKeys.export(full, columns), columns);
    streams.out().flush();
    streams
        .err()
        .println(
            "Its holder can also make cells of these columns, so give it a role that may only SELECT.");
  }

  private void choose(TableColumns table, Map<String, List<ColumnSpec>> chosen) {
    Map<CqlIdentifier, List<ColumnSpec>> all = export.columnsOf(table.table);
    QualifiedName name = QualifiedName.require(table.table);
    if (table.columns != null && table.columns.isEmpty()) {
      throw new BlindsumException("--columns names no column of " + name + ".");
    }
    for (CqlIdentifier column : table.columns == null ? all.keySet() : table.columns) {
      List<ColumnSpec> specs = all.get(column);
      if (specs == null) {
        throw new BlindsumException(
            "The policy encrypts no column %s of %s. It has %s."
                .formatted(
                    CqlNames.cql(column),
                    name,
                    all.keySet().stream().map(CqlNames::cql).collect(joining(", "))));
      }
      chosen.put(label(name, column), specs);
    }
  }

  /**
   * Keys belong to a context, so those of a chosen column would open any other that has its
   * context.
   */
  private void requireOwnKeys(Policy policy, Map<String, List<ColumnSpec>> chosen) {
    Set<String> contexts =
        chosen.values().stream().flatMap(List::stream).map(ColumnSpec::context).collect(toSet());
    // An entry for any keyspace may meet a context in a chosen keyspace, or in the one that it
    // names.
    Set<CqlIdentifier> keyspaces = new HashSet<>();
    contexts.forEach(
        context -> keyspaces.add(CqlIdentifier.fromInternal(context.split("\\.", -1)[0])));
    Set<CqlIdentifier> named =
        tables.stream().map(each -> QualifiedName.require(each.table).keyspace()).collect(toSet());
    keyspaces.addAll(named);
    for (TablePolicy table :
        policy.tables().stream().flatMap(entry -> entry.describedTables().stream()).toList()) {
      table
          .columns()
          .forEach(
              (name, column) -> {
                boolean everywhere = table.keyspace().isEmpty() && column.context().isPresent();
                for (CqlIdentifier keyspace :
                    table.keyspace().map(Set::of).orElse(everywhere ? named : keyspaces)) {
                  String label = label(new QualifiedName(keyspace, table.table()), name);
                  String context = column.spec(keyspace, table.table(), name).context();
                  if (contexts.contains(context) && !chosen.containsKey(label)) {
                    throw new BlindsumException(
                        "These keys would also open %s, which has the context %s too. Name it as well, or leave that context's columns out."
                            .formatted(label, context));
                  } else if (contexts.contains(context) && everywhere) {
                    streams
                        .err()
                        .printf(
                            "warning: The keys of %s open that column in every keyspace, since the policy gives all one context.%n",
                            label);
                  }
                }
              });
    }
  }

  private static String label(QualifiedName table, CqlIdentifier column) {
    return table + "." + CqlNames.cql(column);
  }
}
