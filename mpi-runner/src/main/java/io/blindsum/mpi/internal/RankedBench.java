package io.blindsum.mpi.internal;

import io.blindsum.cli.ConfigOptions;
import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.internal.commands.AbstractCommand;
import io.blindsum.core.keys.Keyring;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum mpi bench}: compares 1, 2, 4 and so on up to all of the job's ranks. */
@Command(
    name = "bench",
    description = "Measure how work scales with the ranks, and print the figures as CSV.",
    footer = {
      "%nExamples:",
      "  blindsum mpi --ranks 2 bench",
      "  blindsum mpi --ranks 2 bench cache --memory-budget 500MB"
    })
final class RankedBench extends AbstractCommand {
  enum RankedSuite {
    SUMS,
    CACHE
  }

  @Mixin private MpiJobOptions job = new MpiJobOptions();
  @Mixin private ConfigOptions config = new ConfigOptions();

  @Parameters(
      paramLabel = "sums|cache",
      arity = "0..1",
      description = "Encrypted sums, the default, or cache building, which needs a keyring.")
  private RankedSuite suite = RankedSuite.SUMS;

  @Option(names = "--values", paramLabel = "N", description = "Values to sum. Default: 1000.")
  private int values = 1000;

  @Option(names = "--rounds", paramLabel = "N", description = "Rounds that count. Default: 3.")
  private int rounds = 3;

  @Option(
      names = "--memory-budget",
      paramLabel = "SIZE",
      description = "The size of the mask table. Default: 128MB.")
  private String memoryBudget = "128MB";

  @Override
  protected void run() {
    if (values < 1 || rounds < 1) {
      throw streams.usageError("--values and --rounds must be 1 or more.");
    }
    status = job.run(this::measure);
  }

  private int measure(MpiWorld world) {
    Timings timings =
        new Timings(world, suite.name().toLowerCase(Locale.ROOT), rounds, streams.out());
    if (world.isRoot()) {
      streams.out().println("name,value");
    }
    if (suite == RankedSuite.SUMS) {
      new SumScaling(world, timings, values, memoryBudget).run();
    } else {
      Keyring keyring = world.together(config::keyring);
      new CacheScaling(world, timings, keyring, memoryBudget).run();
    }
    return ExitStatus.DONE;
  }
}
