package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ConfigOptions;
import io.blindsum.cli.Streams;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CacheFile;
import io.blindsum.core.internal.cell.CachePlan;
import io.blindsum.internal.codec.PolicyCache;
import java.nio.file.Files;
import java.util.function.IntFunction;
import picocli.CommandLine.Option;

/** A mixin with what {@code cache build} does alike on threads and on ranks. Not thread-safe. */
public final class CacheOptions extends ConfigOptions {
  @Option(names = "--force", description = "Build the file even if it is up to date.")
  private boolean force;

  /** The file that the policy's sessions load. */
  public CacheFile file() {
    return new CacheFile(
        PolicyCache.file(policy())
            .orElseThrow(() -> new BlindsumException(configFile() + " sets no blindsum.keyring.")));
  }

  /** Whether the file has to be built. Says why not, or what is wrong with the old one. */
  public boolean needsBuilding(CachePlan plan, Streams streams) {
    CacheFile file = file();
    if (plan.shareCount() == 0) {
      streams
          .err()
          .println("Only Paillier columns have tables worth storing: the policy has none.");
    }
    if (force || !Files.exists(file.path())) {
      return true;
    }
    try {
      if (file.verify(plan)) {
        streams.out().println("The cache " + file.path() + " is up to date.");
        return false;
      }
    } catch (BlindsumException e) {
      streams.err().println(e.getMessage() + ". Rebuilding it.");
    }
    return true;
  }

  /** Writes the file from its shares, and says so. */
  public void write(CachePlan plan, IntFunction<byte[]> shares, Streams streams) {
    CacheFile file = file();
    long start = System.nanoTime();
    long size = file.write(plan, shares);
    double seconds = (System.nanoTime() - start) / 1e9;
    streams
        .out()
        .printf(
            "Built %s: %,d shares, %,.1f MB, in %.1f s.%n",
            file.path(), plan.shareCount(), size / 1e6, seconds);
  }
}
