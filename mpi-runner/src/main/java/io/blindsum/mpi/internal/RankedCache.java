package io.blindsum.mpi.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.Streams;
import io.blindsum.cli.Subcommand;
import io.blindsum.cli.internal.commands.AbstractCommand;
import io.blindsum.cli.internal.commands.CacheOptions;
import io.blindsum.core.internal.cell.CacheFile;
import io.blindsum.core.internal.cell.CachePlan;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.internal.codec.PolicyCache;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code blindsum mpi cache}: holds {@code build}. */
@Command(
    name = "cache",
    description = "Build the cache file across ranks.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = RankedCache.Build.class,
    footer = {"%nExample:", "  blindsum mpi --ranks 10 cache build"})
final class RankedCache extends AbstractCommand {

  @Override
  protected void run() {
    throw streams.usageError("Say what to do with the cache, as in 'cache build'.");
  }

  /** Every rank opens the keyring itself, and the root writes the file. */
  @Command(
      name = "build",
      description = "Build the sealed cache file across ranks, unless it is up to date.",
      footer = {"%nExample:", "  blindsum mpi --ranks 10 cache build"})
  static final class Build implements Subcommand {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration PAUSE = Duration.ofMillis(50);

    @Mixin private MpiJobOptions job = new MpiJobOptions();
    @Mixin private CacheOptions cache = new CacheOptions();
    @Mixin private Streams streams = new Streams();

    @Override
    public Integer call() {
      if (job.isRank()) {
        return job.run(this::build);
      }
      CacheFile file = cache.file();
      int status = ExitStatus.FAILED;
      try {
        status = job.run(this::build);
        return status;
      } finally {
        if (status != ExitStatus.DONE) {
          removeDraftOfKilledRoot(file);
        }
      }
    }

    /** mpirun can end before the ranks that it has killed, while the root still locks its draft. */
    private static void removeDraftOfKilledRoot(CacheFile file) {
      long start = System.nanoTime();
      while (!file.removeDrafts() && System.nanoTime() - start < PATIENCE.toNanos()) {
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }

    private int build(MpiWorld world) {
      try (CellEngine engine = world.together(() -> CellEngine.create(cache.keyring()))) {
        CachePlan plan = world.together(() -> PolicyCache.plan(cache.policy(), engine));
        world.requireSame(
            plan.identity(), "Its keyring or its policy differs from that of rank 0.");
        if (world.broadcast(() -> new byte[cache.needsBuilding(plan, streams) ? 1 : 0]).length
            > 0) {
          SharedBuild build = new SharedBuild(world, plan, world.size());
          if (world.isRoot()) {
            cache.write(plan, build, streams);
          } else {
            build.contribute();
          }
          world
              .gather(build.describe().getBytes(UTF_8))
              .forEach(line -> streams.out().println(new String(line, UTF_8)));
        }
      }
      return ExitStatus.DONE;
    }
  }
}
