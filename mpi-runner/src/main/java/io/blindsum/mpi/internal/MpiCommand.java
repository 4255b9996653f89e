package io.blindsum.mpi.internal;

import io.blindsum.cli.internal.commands.AbstractCommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code blindsum mpi}: holds the commands that run across ranks, and says where those are. */
@Command(
    name = "mpi",
    description = {
      "Run 'cache build', 'load' or 'bench' across Open MPI ranks.",
      "Under mpirun or a batch scheduler, leave out --ranks."
    },
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {RankedCache.class, RankedLoad.class, RankedBench.class},
    footer = {
      "%nExamples:",
      "  blindsum mpi --ranks 10 cache build",
      "  mpirun -n 10 blindsum mpi load parts.csv --table tpch.part"
    })
public final class MpiCommand extends AbstractCommand {

  @Option(
      names = "--ranks",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "How many processes to start.")
  @Nullable Integer ranks;

  @Option(
      names = "--hostfile",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Open MPI's list of hosts. Default: this machine alone.")
  @Nullable Path hostfile;

  @Override
  protected void run() {
    throw streams.usageError("Say what to run, as in 'blindsum mpi --ranks 2 cache build'.");
  }
}
