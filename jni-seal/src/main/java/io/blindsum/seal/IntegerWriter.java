package io.blindsum.seal;

import io.blindsum.core.cell.Summand;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SummandWriter;
import java.util.Arrays;

/** Writes integers through the column's encoder, each under a mask of its own. Thread-safe. */
final class IntegerWriter implements SummandWriter {
  private final LatticeFormat format;
  private final LatticeScheme scheme;
  private final TrackingScheme terms;
  private final MaskRing masks;
  private final CheckLanes checks;
  private final Encoder<TrackingScheme.TrackedCiphertext> encoder;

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
    long[] stored = format.storedDigits(DigitPolynomials.of(summand.integer()));
    long[] clear = stored;
    if (!encoded.ciphertexts.hasEncryptedTerms()) {
      requireTerms(encoded.ciphertexts.plain().equals(summand.integer()));
    } else if (format.canStore(encoded.ciphertexts.bounds(), scheme.zeroBounds())) {
      TrackingScheme.TrackedCiphertext result = encoded.result();
      mask.add(result.ciphertext.residuesFor(scheme.parameters()), scheme.arithmetic());
      // The difference is the carries, a polynomial whose value is zero.
      clear = DigitPolynomials.minus(format.storedDigits(result.digits), result.digits);
      requireTerms(
          clear.length <= format.lanes().digits
              && DigitPolynomials.valueOf(result.digits).equals(summand.integer()));
    }
    // A result that is too noisy to store is left out. The value itself always fits, and under its
    // mask the cell looks the same either way.
    if (format.lanes().repeatsDigits) {
      clear = Arrays.copyOf(clear, format.lanes().kept);
      System.arraycopy(stored, 0, clear, format.lanes().digits, stored.length);
    }
    mask.write(clear, scheme.parameters(), checks, draft);
  }

  private static void requireTerms(boolean addUp) {
    if (!addUp) {
      throw new IllegalStateException("The encoder's terms do not add up to the value");
    }
  }

  @Override
  public void close() {
    encoder.close();
  }
}
