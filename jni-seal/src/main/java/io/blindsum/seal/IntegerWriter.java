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
  private final LatticeFormat format;
  private final LatticeScheme scheme;
  private final TrackingScheme terms;
  private final MaskRing masks;
  private final CheckLanes checks;
  private final Encoder<TrackingScheme.Term> encoder;

  IntegerWriter(LatticeFormat format, LatticeScheme scheme, MaskRing masks, SchemeColumn column) {
    this.format = format;
    this.scheme = scheme;
    this.terms = new TrackingScheme(scheme);
    this.masks = masks;
    this.checks = new CheckLanes(column);
    this.encoder = EncoderProvider.encoderOf(column, terms);
  }

  @Override
  public void write(Summand summand, CellDraft draft) {
    TrackingScheme.TermSum encoded = terms.newSum();
    encoder.encode(summand.integer(), encoded);
    PackedMask mask = masks.takeFor(draft);
    long[] clear;
    if (!encoded.ciphertexts.hasEncryptedTerms()) {
      clear = storedDigits(encoded.ciphertexts.plain());
    } else if (format.canStore(encoded.ciphertexts.bounds(), scheme.zeroBounds())) {
      TrackingScheme.Term result = encoded.result();
      mask.add(result.ciphertext.residuesFor(scheme.parameters()), scheme.arithmetic());
      // The difference is the carries, a polynomial whose value is zero.
      clear = DigitPolynomials.minus(format.storedDigits(result.digits), result.digits);
    } else {
      // The encoder's result is too noisy to store. The value itself always fits, and under its
      // mask the cell looks the same either way.
      clear = storedDigits(summand.integer());
    }
    if (clear.length > format.lanes().digits) {
      throw new IllegalStateException("The encoder's terms do not add up to the value");
    }
    mask.write(clear, scheme.parameters(), checks, draft);
  }

  private long[] storedDigits(BigInteger value) {
    return format.storedDigits(DigitPolynomials.of(value));
  }

  @Override
  public void close() {
    encoder.close();
  }
}
