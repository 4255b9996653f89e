package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.ServerFunctions;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.internal.cql.CqlNames;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum install}: creates the functions with which a server adds up cells. */
@Command(
    name = "install",
    description = {
      "Create the server-side aggregates in a keyspace.",
      "They hold no key, and installing them again is harmless."
    },
    footer = {"%nExample:", "  blindsum install --keyspace shop"})
public final class InstallCommand extends AbstractCommand {
  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(names = "--keyspace", paramLabel = "KS", required = true, description = "The keyspace.")
  private String name = "";

  @Option(names = "--print", description = "Only show the CQL, and contact no server.")
  private boolean print;

  @Override
  protected void run() {
    if (!name.matches("\\w+|\"\\w+\"")) {
      throw streams.usageError("'" + name + "' is not a keyspace's name.");
    }
    CqlIdentifier keyspace = CqlNames.parse(name);
    if (print) {
      ServerFunctions.statements(keyspace).forEach(cql -> streams.out().printf("%s;%n%n", cql));
      return;
    }
    try (CqlSession session = connection.openPlain()) {
      ServerFunctions.install(session, keyspace);
    }
    streams.err().println("Installed the aggregates in " + keyspace.asCql(true) + ".");
  }
}
