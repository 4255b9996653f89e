package io.blindsum.seal;

import io.blindsum.core.internal.Ring;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.seal.internal.SealEngine;

/** A ring of masks, each made in the shape of the cell that was written last. Thread-safe. */
final class MaskRing implements AutoCloseable {
  private final Ring<PackedMask> masks;
  private volatile int summandOffset;

  MaskRing(SealEngine engine, Lanes lanes, int length) {
    ScratchPool<long[]> scratch = new ScratchPool<>(() -> new long[lanes.residueCount()]);
    masks =
        new Ring<>(
            "lattice-masks",
            length,
            Ring.spareCores(),
            () -> new PackedMask(engine, lanes, scratch, summandOffset));
  }

  /** Returns a mask that nobody else gets, and makes one if none is ready. */
  PackedMask takeFor(CellDraft draft) {
    summandOffset = draft.summandOffset();
    return masks.take();
  }

  int depth() {
    return masks.depth();
  }

  @Override
  public void close() {
    masks.close();
  }
}
