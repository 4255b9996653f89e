package io.blindsum.mpi.internal;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.Streams;
import io.blindsum.cli.internal.Failures;
import io.blindsum.cli.internal.Logging;
import io.blindsum.core.BlindsumException;
import java.nio.file.Files;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * A mixin that runs a command on ranks. In a rank it does the work. Anywhere else it starts the
 * ranks, with the arguments that this process was given.
 */
@Command
final class MpiJobOptions {
  @Mixin private Streams streams = new Streams();

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec = CommandSpec.create();

  /** Returns the exit status. The job's is that of any rank which does not give 0. */
  int run(ToIntFunction<MpiWorld> work) {
    MpiCommand placement = placement();
    if (isRank()) {
      return runRank(MpiWorld.join(), work);
    } else if (placement.ranks == null || placement.ranks < 1) {
      throw streams.usageError("Give --ranks a number from 1 up, or run this under mpirun.");
    } else if (placement.hostfile != null && !Files.isReadable(placement.hostfile)) {
      throw new BlindsumException("Cannot read the hostfile " + placement.hostfile + ".");
    }
    return new Mpirun(placement.ranks, placement.hostfile).run(parsed().originalArgs());
  }

  /** Whether mpirun started this process, or a scheduler did and no new ranks are asked for. */
  boolean isRank() {
    return System.getenv("OMPI_COMM_WORLD_RANK") != null
        || (placement().ranks == null
            && (System.getenv("PMIX_RANK") != null || System.getenv("PMI_RANK") != null));
  }

  private int runRank(MpiWorld world, ToIntFunction<MpiWorld> work) {
    int status = ExitStatus.FAILED;
    try {
      world.together(() -> requireSize(world));
      status = work.applyAsInt(world);
    } catch (MpiWorld.SharedFailure e) {
      if (e.getCause() != null) {
        report(world, e.getCause());
      }
    } catch (RuntimeException | Error e) {
      // The others may be waiting for this rank, or hours from their next message.
      report(world, e);
      world.abort(ExitStatus.FAILED);
      return ExitStatus.FAILED;
    }
    // Once one rank has ended with a status other than 0, mpirun kills the rest.
    streams.out().flush();
    world.leave();
    return status;
  }

  private boolean requireSize(MpiWorld world) {
    Integer ranks = placement().ranks;
    if (ranks != null && ranks != world.size()) {
      throw new BlindsumException(
          "--ranks is %d, but mpirun started %d. Leave it out.".formatted(ranks, world.size()));
    }
    return true;
  }

  private void report(MpiWorld world, Throwable failure) {
    streams.err().println("blindsum: Rank " + world.rank() + ": " + Failures.describe(failure));
    if (Logging.isDebug()) {
      failure.printStackTrace(streams.err());
      streams.err().flush();
    }
  }

  private MpiCommand placement() {
    return (MpiCommand) parsed().subcommand().commandSpec().userObject();
  }

  private ParseResult parsed() {
    return spec.root().commandLine().getParseResult();
  }
}
