package io.blindsum.cli.internal.commands;

import io.blindsum.EncryptedSession;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.internal.cql.CqlScript;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code blindsum explain}: shows the plans of statements without running them. */
@Command(
    name = "explain",
    description = "Show what would be sent, where each aggregate would run, and why.",
    footer = {"%nExample:", "  blindsum explain \"SELECT avg(total) FROM shop.orders\""})
public final class ExplainCommand extends AbstractCommand {
  @Mixin private ConnectionOptions connection = new ConnectionOptions();
  @Mixin private AggregationOption aggregation = new AggregationOption();

  @Parameters(paramLabel = "CQL", description = "Statements, separated by ';'. None is run.")
  private String cql = "";

  @Override
  protected void run() {
    List<String> statements = new CqlScript(cql).statements();
    try (EncryptedSession session =
        connection.openEncrypted(aggregation.applyTo(connection.policy()))) {
      String gap = "";
      for (String statement : statements) {
        streams.out().println(gap + session.explain(statement).stripTrailing());
        gap = System.lineSeparator();
      }
    }
  }
}
