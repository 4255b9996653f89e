package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/*
 * Terms are added as plain longs and reduced only when one could overflow, so a term costs one pass
 * with no division. The residues are not allocated until the first encrypted term, which lets the
 * direct encoder get by without them.
 */
/** A sum of lattice ciphertexts, with its bounds. Not thread-safe. */
final class LatticeSum implements AdditiveScheme.Sum<LatticeCiphertext> {
  private static final long[] ONE = {1};

  private final LatticeParameters parameters;
  private final Residues arithmetic;
  private long @Nullable [] total;

  /** No number in the total is larger in magnitude than its prime times this. */
  private long weight;

  private Bounds bounds;
  private BigInteger plain = BigInteger.ZERO;
  private boolean taken;

  LatticeSum(LatticeParameters parameters, Residues arithmetic) {
    this.parameters = parameters;
    this.arithmetic = arithmetic;
    this.bounds = new Bounds(0, 0, 0, parameters.scaleBits());
  }

  @Override
  public void add(LatticeCiphertext term) {
    addProduct(term, ONE);
  }

  @Override
  public void addMultiple(LatticeCiphertext term, BigInteger factor) {
    addProduct(term, DigitPolynomials.of(factor));
  }

  @Override
  public void addPlain(BigInteger value) {
    requireOpen();
    plain = plain.add(value);
  }

  @Override
  public LatticeCiphertext result() {
    long[] digits = DigitPolynomials.of(plain);
    Bounds finished = requireFit(parameters, bounds.plusDigits(digits.length));
    long[] residues = total();
    taken = true;
    arithmetic.reduce(residues);
    arithmetic.addDigits(residues, digits, bounds.scaleBits());
    return new LatticeCiphertext(parameters, residues, finished);
  }

  boolean hasEncryptedTerms() {
    return total != null;
  }

  /** Returns the sum of what was added in the clear. */
  BigInteger plain() {
    return plain;
  }

  /** Returns the bounds that {@link #result} would have. */
  Bounds bounds() {
    return bounds.plusDigits(DigitPolynomials.of(plain).length);
  }

  static Bounds requireFit(LatticeParameters parameters, Bounds bounds) {
    if (!bounds.fit(parameters.seal())) {
      throw new BlindsumException(
          "The result might not decrypt exactly under "
              + parameters
              + ": its noise or its digits could pass their bound. A refresh does not lower them;"
              + " decrypt the operands and encrypt them again");
    }
    return bounds;
  }

  private void addProduct(LatticeCiphertext term, long[] digits) {
    long[] residues = term.residuesFor(parameters);
    long[] sum = total();
    Bounds joined = bounds.plus(term.bounds().times(digits));
    // A CKKS product has a larger scale than its factors, and the other side is raised to match.
    if (joined.scaleBits() > bounds.scaleBits()) {
      reduce();
      arithmetic.shiftLeft(sum, joined.scaleBits() - bounds.scaleBits());
    } else if (joined.scaleBits() > term.bounds().scaleBits()) {
      residues = residues.clone();
      arithmetic.shiftLeft(residues, joined.scaleBits() - term.bounds().scaleBits());
    }
    bounds = joined;
    // A product that is longer than the degree fails its bounds, so the rest need not be computed.
    for (int shift = 0; shift < Math.min(digits.length, parameters.seal().degree()); shift++) {
      if (digits[shift] != 0) {
        if (weight + Math.abs(digits[shift]) > arithmetic.capacity()) {
          reduce();
        }
        weight += Math.abs(digits[shift]);
        arithmetic.addShifted(sum, residues, digits[shift], shift);
      }
    }
  }

  private void reduce() {
    arithmetic.reduce(Objects.requireNonNull(total));
    weight = 1;
  }

  private long[] total() {
    requireOpen();
    if (total == null) {
      total = new long[2 * parameters.seal().polynomialLength()];
    }
    return total;
  }

  private void requireOpen() {
    if (taken) {
      throw new IllegalStateException("The result of this sum has been taken");
    }
  }
}
