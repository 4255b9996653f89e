package io.blindsum.cli.internal.commands;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for {@code --checkpoint}. */
final class CheckpointOption {
  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "Where progress is kept. Default: beside the config.")
  private @Nullable Path named;

  /** The named file, or else one for this table and command beside the config. */
  Path file(Path config, TableSelection table, String command) {
    String keyspace = table.name().keyspace().asInternal();
    return named != null
        ? named
        : config.resolveSibling(
            "%s.%s.%s.checkpoint".formatted(keyspace, table.name().table().asInternal(), command));
  }
}
