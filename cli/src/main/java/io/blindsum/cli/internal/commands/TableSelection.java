package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import io.blindsum.cli.Streams;
import io.blindsum.internal.cql.QualifiedName;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin with the table that a job works on, and the consistency at which it does. */
final class TableSelection {
  /** Weaker levels could miss an acknowledged write. */
  private enum Level {
    QUORUM,
    LOCAL_QUORUM,
    ALL
  }

  @Mixin private Streams streams = new Streams();

  @Option(
      names = "--table",
      required = true,
      paramLabel = "KS.T",
      description = "The table, as the policy and the application name it.")
  private String table = "";

  @Option(
      names = "--consistency",
      paramLabel = "LEVEL",
      description = "QUORUM (the default), LOCAL_QUORUM or ALL.")
  private Level level = Level.QUORUM;

  ConsistencyLevel consistency() {
    return DefaultConsistencyLevel.valueOf(level.name());
  }

  QualifiedName name() {
    return QualifiedName.parse(table)
        .orElseThrow(
            () -> streams.usageError("--table must be KEYSPACE.TABLE, not '" + table + "'."));
  }
}
