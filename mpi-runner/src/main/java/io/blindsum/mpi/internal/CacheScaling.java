package io.blindsum.mpi.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CacheFile;
import io.blindsum.core.internal.cell.CachePlan;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.core.internal.cell.ShareThreads;
import io.blindsum.core.keys.Keyring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * How fast a Paillier column's cache is built on more and more ranks, built on the root's threads,
 * and opened. Each turn starts from the keyring: Init derives the key, and Exec is the rest.
 */
final class CacheScaling {
  private final MpiWorld world;
  private final Timings timings;
  private final Keyring keyring;
  private final ColumnSpec column;
  private long size;

  CacheScaling(MpiWorld world, Timings timings, Keyring keyring, String memoryBudget) {
    this.world = world;
    this.timings = timings;
    this.keyring = keyring;
    ColumnSpec spec =
        ColumnSpec.builder("bench.cache.value", "bigint")
            .summable("paillier", "rache", 0)
            .options(Map.of("memory-budget", memoryBudget))
            .build();
    this.column = world.together(() -> CellFormat.of(spec)).spec();
  }

  void run() {
    try {
      Path scratch = Files.createTempFile("blindsum-bench", ".cache");
      scratch.toFile().deleteOnExit();
      timings.repeat(() -> round(new CacheFile(scratch)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    timings.figure("file.megabytes", size / 1e6);
    for (int ranks : timings.rankCounts()) {
      compare("ranks." + ranks, "ranks.1");
    }
    timings.report("threads.init");
    timings.report("threads.exec");
    compare("open", "threads");
  }

  private void round(CacheFile file) {
    for (int ranks : timings.rankCounts()) {
      turn("ranks." + ranks, ranks, plan -> buildOnRanks(file, plan, ranks));
    }
    size = turn("threads", 1, plan -> buildOnThreads(file, plan));
    turn("open", 1, plan -> open(file, plan));
  }

  /** Ranks past the first {@code ranks} sleep through the turn. */
  private long turn(String name, int ranks, ToLongFunction<CachePlan> work) {
    boolean works = world.rank() < ranks;
    try (CellEngine engine = CellEngine.create(keyring)) {
      CachePlan plan =
          timings.time(
              name + ".init", () -> CachePlan.of(engine, works ? List.of(column) : List.of()));
      return timings.time(name + ".exec", () -> works ? work.applyAsLong(plan) : 0L);
    }
  }

  private long buildOnRanks(CacheFile file, CachePlan plan, int ranks) {
    SharedBuild build = new SharedBuild(world, plan, ranks);
    if (world.isRoot()) {
      return file.write(plan, build);
    }
    build.contribute();
    return 0;
  }

  private static long buildOnThreads(CacheFile file, CachePlan plan) {
    try (ShareThreads shares = new ShareThreads(plan, Runtime.getRuntime().availableProcessors())) {
      return file.write(plan, shares);
    }
  }

  private static long open(CacheFile file, CachePlan plan) {
    if (!file.load(plan)) {
      throw new BlindsumException("The cache that was just built lacks a table.");
    }
    return 0;
  }

  private void compare(String name, String baseline) {
    double init = timings.report(name + ".init");
    double exec = timings.report(name + ".exec");
    double baseExec = timings.seconds(baseline + ".exec");
    timings.figure(name + ".exec.speedup", baseExec / exec);
    timings.figure(
        name + ".total.speedup", (timings.seconds(baseline + ".init") + baseExec) / (init + exec));
  }
}
