package io.blindsum.cli.internal.commands;

import io.blindsum.core.internal.cell.CachePlan;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ShareThreads;
import io.blindsum.internal.codec.PolicyCache;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum cache build}, on this machine's threads. */
@Command(
    name = "build",
    description = "Build the sealed cache file for the policy's columns, unless it is up to date.",
    footer = {"%nExamples:", "  blindsum cache build", "  blindsum mpi --ranks 10 cache build"})
final class BuildCommand extends AbstractCommand {
  private static final int MOST_THREADS = 1024;

  @Mixin private CacheOptions cache = new CacheOptions();

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  private int threads = Math.min(Runtime.getRuntime().availableProcessors(), MOST_THREADS);

  @Override
  protected void run() {
    if (threads < 1 || threads > MOST_THREADS) {
      throw streams.usageError("--threads must be from 1 to " + MOST_THREADS + ".");
    }
    try (CellEngine engine = CellEngine.create(cache.keyring())) {
      CachePlan plan = PolicyCache.plan(cache.policy(), engine);
      if (cache.needsBuilding(plan, streams)) {
        try (ShareThreads shares = new ShareThreads(plan, threads)) {
          cache.write(plan, shares, streams);
        }
      }
    }
  }
}
