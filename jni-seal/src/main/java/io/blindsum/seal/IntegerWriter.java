package io.blindsum.seal;

import io.blindsum.core.cell.Summand;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SummandWriter;
import java.math.BigInteger;

/** Writes integers through the column's encoder, each under a mask of its own. Thread-safe. */
final class IntegerWriter implements SummandWriter {
  private final LatticeScheme scheme;
  private final MaskRing masks;
  private final CheckLanes checks;
  private final Encoder<LatticeCiphertext> encoder;

  IntegerWriter(LatticeScheme scheme, MaskRing masks, SchemeColumn column) {
    this.scheme = scheme;
    this.masks = masks;
    this.checks = new CheckLanes(column);
    this.encoder = EncoderProvider.encoderOf(column, scheme);
  }

  @Override
  public void write(Summand summand, CellDraft draft) {
    LatticeSum encoded = scheme.emptySum();
    encoder.encode(summand.integer(), encoded);
    PackedMask mask = masks.takeFor(draft);
    BigInteger plain;
    if (!encoded.hasEncryptedTerms()) {
      plain = encoded.plain();
    } else if (isStorable(encoded.bounds())) {
      mask.add(encoded.result().residuesFor(scheme.parameters()), scheme.arithmetic());
      plain = BigInteger.ZERO;
    } else {
      // The encoder's result is too noisy to store. The value itself always fits, and under its
      // mask the cell looks the same either way.
      plain = summand.integer();
    }
    int[] digits = DigitPolynomials.of(plain);
    if (digits.length > Lanes.DIGITS) {
      throw new IllegalStateException("The encoder's terms do not add up to the value");
    }
    mask.write(digits, scheme.parameters(), checks, draft);
  }

  /** Returns whether the largest sum of such cells that a reader accepts is still exact. */
  private boolean isStorable(Bounds encoded) {
    Bounds cell = encoded.plus(scheme.zeroBounds());
    return cell.length() <= Lanes.DIGITS
        && cell.repeated(Lanes.MOST_CELLS).fit(scheme.parameters().seal());
  }

  @Override
  public void close() {
    encoder.close();
  }
}
