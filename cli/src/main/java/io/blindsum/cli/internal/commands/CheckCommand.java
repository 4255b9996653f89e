package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.CheckReport;
import io.blindsum.PolicyCheck;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.policy.Policy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum check}: compares the policy and the keyring with the tables. */
@Command(
    name = "check",
    description = "Compare the policy and keyring with the tables' schema, records and cells.",
    footer = {"%nExample:", "  blindsum check --table shop.orders --record"})
public final class CheckCommand extends AbstractCommand {
  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--table",
      paramLabel = "KS.T",
      description = "One table, as the policy names it. Default: all that it lists.")
  private @Nullable String table;

  @Option(
      names = "--record",
      description = "Write or replace the record of each table whose cells agree.")
  private boolean record;

  @Override
  protected void run() {
    if (table != null && QualifiedName.parse(table).isEmpty()) {
      throw streams.usageError("--table must be KEYSPACE.TABLE, not '" + table + "'.");
    }
    Policy policy = connection.policy();
    Keyring keyring = connection.anyKeyring(); // A wrong id belongs in the report.
    CheckReport report;
    try (CqlSession plain = connection.openPlain()) {
      PolicyCheck all = PolicyCheck.of(plain, policy, keyring);
      PolicyCheck check = table == null ? all : all.withTable(table);
      report = record ? check.record() : check.run();
    }
    report.notes().forEach(streams.err()::println);
    report.mismatches().forEach(mismatch -> streams.out().println(mismatch + "."));
    if (!report.mismatches().isEmpty()) {
      throw new BlindsumException("Mismatches: " + report.mismatches().size() + ".");
    }
    streams.out().printf("No mismatch. Tables checked: %d.%n", report.tables().size());
  }
}
