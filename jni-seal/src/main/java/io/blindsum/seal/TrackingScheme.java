package io.blindsum.seal;

import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;

/**
 * The scheme as a column's encoder sees it. Each ciphertext comes with the polynomial that it
 * encrypts, so the writer knows which carries the encoder's result needs. Thread-safe.
 */
final class TrackingScheme implements AdditiveScheme<TrackingScheme.TrackedCiphertext> {
  private static final long[] ONE = {1};

  private final LatticeScheme scheme;

  /** A ciphertext and its plaintext. It stays with the writer, and is never printed. */
  static final class TrackedCiphertext {
    final LatticeCiphertext ciphertext;
    final long[] digits;

    private TrackedCiphertext(LatticeCiphertext ciphertext, long[] digits) {
      this.ciphertext = ciphertext;
      this.digits = digits;
    }
  }

  /** A sum of terms. Its digits can overflow only where its bounds refuse it. Not thread-safe. */
  static final class TermSum implements Sum<TrackedCiphertext> {
    final LatticeSum ciphertexts;
    private long[] digits = DigitPolynomials.ZERO;

    private TermSum(LatticeSum ciphertexts) {
      this.ciphertexts = ciphertexts;
    }

    @Override
    public void add(TrackedCiphertext term) {
      ciphertexts.add(term.ciphertext);
      digits = DigitPolynomials.plusProduct(digits, term.digits, ONE);
    }

    @Override
    public void addMultiple(TrackedCiphertext term, BigInteger factor) {
      ciphertexts.addMultiple(term.ciphertext, factor);
      digits = DigitPolynomials.plusProduct(digits, term.digits, DigitPolynomials.of(factor));
    }

    @Override
    public void addPlain(BigInteger value) {
      ciphertexts.addPlain(value);
    }

    @Override
    public TrackedCiphertext result() {
      long[] plain = DigitPolynomials.of(ciphertexts.plain());
      return new TrackedCiphertext(
          ciphertexts.result(), DigitPolynomials.plusProduct(digits, plain, ONE));
    }
  }

  TrackingScheme(LatticeScheme scheme) {
    this.scheme = scheme;
  }

  @Override
  public TrackedCiphertext encrypt(BigInteger value) {
    return new TrackedCiphertext(scheme.encrypt(value), DigitPolynomials.of(value));
  }

  @Override
  public BigInteger decrypt(TrackedCiphertext term) {
    return scheme.decrypt(term.ciphertext);
  }

  @Override
  public TrackedCiphertext refresh(TrackedCiphertext term) {
    return new TrackedCiphertext(scheme.refresh(term.ciphertext), term.digits);
  }

  @Override
  public TermSum newSum() {
    return new TermSum(scheme.emptySum());
  }
}
