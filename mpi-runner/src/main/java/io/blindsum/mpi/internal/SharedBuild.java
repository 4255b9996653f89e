package io.blindsum.mpi.internal;

import io.blindsum.core.internal.cell.CachePlan;
import java.util.function.IntFunction;

/**
 * Deals a plan's shares out to the first few ranks in turn. Each is sealed where it is built and
 * sent at once, so that no rank holds more than one. Not thread-safe.
 */
final class SharedBuild implements IntFunction<byte[]> {
  private final MpiWorld world;
  private final CachePlan plan;
  private final int ranks;
  private int shares;
  private long bytes;

  SharedBuild(MpiWorld world, CachePlan plan, int ranks) {
    this.world = world;
    this.plan = plan;
    this.ranks = ranks;
  }

  /** On the root: gets the next share. */
  @Override
  public byte[] apply(int index) {
    int owner = index % ranks;
    return owner == MpiWorld.ROOT ? build(index) : world.receive(owner);
  }

  /** On any other rank: builds its shares, if it has any, and sends them to the root. */
  void contribute() {
    if (world.rank() < ranks) {
      for (int index = world.rank(); index < plan.shareCount(); index += ranks) {
        world.send(MpiWorld.ROOT, build(index));
      }
    }
  }

  /** What this rank has built. */
  String describe() {
    return "Rank %d built %,d shares, %,.1f MB.".formatted(world.rank(), shares, bytes / 1e6);
  }

  private byte[] build(int index) {
    byte[] share = plan.buildShare(index);
    shares++;
    bytes += share.length;
    return share;
  }
}
