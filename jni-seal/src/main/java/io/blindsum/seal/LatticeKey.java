package io.blindsum.seal;

import io.blindsum.core.Option;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One key version of a lattice format, and the masks that its columns share. Thread-safe. */
final class LatticeKey implements SchemeKey {
  /** A mask is as large as a cell, so the default ring takes 5 MB, or 34 MB for wide cells. */
  static final Option<Integer> RING_LENGTH = Option.integer("ring-length", 256, 0, 1 << 16);

  private final LatticeFormat format;
  private final LatticeScheme scheme;
  private final Map<Integer, MaskRing> ringsByLength = new ConcurrentHashMap<>();

  LatticeKey(LatticeFormat format, LatticeScheme scheme) {
    this.format = format;
    this.scheme = scheme;
  }

  @Override
  public Optional<byte[]> publicKey() {
    return Optional.of(scheme.publicKey());
  }

  @Override
  public SummandWriter writer(SchemeColumn column) {
    MaskRing masks =
        ringsByLength.computeIfAbsent(
            RING_LENGTH.read(column.spec().options()),
            length -> new MaskRing(scheme.engine(), format.lanes(), length));
    return column.spec().vectorLength() == 0
        ? new IntegerWriter(format, scheme, masks, column)
        : vectorWriter(masks, new CheckLanes(column));
  }

  @Override
  public Folding folding(SchemeColumn column) {
    return new LatticeFolding(format, scheme, column);
  }

  @Override
  public int ringDepth() {
    return ringsByLength.values().stream().mapToInt(MaskRing::depth).sum();
  }

  @Override
  public void close() {
    // The scheme goes first, so that even a ring made after this point ends at its first mask.
    scheme.close();
    ringsByLength.values().forEach(MaskRing::close);
  }

  private SummandWriter vectorWriter(MaskRing masks, CheckLanes checks) {
    return (summand, draft) -> {
      long[] plaintext = scheme.engine().encodeSlots(Slots.checked(summand.vector()), Slots.SCALE);
      PackedMask mask = masks.takeFor(draft);
      mask.add(plaintext, scheme.arithmetic());
      mask.write(DigitPolynomials.ZERO, scheme.parameters(), checks, draft);
    };
  }
}
