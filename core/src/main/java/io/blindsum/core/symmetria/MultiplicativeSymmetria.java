package io.blindsum.core.symmetria;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.crypto.agreement.DHStandardGroups;

/**
 * Symmetria for products: v = m² · g^(F(i) - F(i+1)) modulo a 2048-bit safe prime. Thread-safe.
 *
 * <p>Squaring puts every value in the one subgroup that the pad covers, so no residue class shows.
 * The sign, which squaring loses, travels as a bit under a pad of its own. Zero cannot be hidden
 * and is refused. There is no tag: a result is right only if it is a whole number below 2^2046 in
 * magnitude, which an inverse alone is not.
 */
public final class MultiplicativeSymmetria {
  private static final BigInteger PRIME = DHStandardGroups.rfc3526_2048.getP();
  private static final BigInteger ORDER = PRIME.shiftRight(1);
  private static final BigInteger GENERATOR = BigInteger.valueOf(4);
  private static final int LIMIT_BITS = 2046;
  private static final int PAD_BYTES = 256 + 16;

  private final byte[] seed;
  private final IdSource ids = new IdSource();

  private MultiplicativeSymmetria(byte[] seed) {
    this.seed = seed;
  }

  /** The scheme under the key that 32 secret random bytes stand for. */
  public static MultiplicativeSymmetria fromSeed(byte[] seed) {
    return new MultiplicativeSymmetria(Primitives.requireSeed(seed).clone());
  }

  /** Throws {@link BlindsumException} for zero and for a magnitude of 2^2046 or more. */
  public Ciphertext encrypt(BigInteger value) {
    if (value.signum() == 0 || value.abs().bitLength() > LIMIT_BITS) {
      throw new BlindsumException(
          "Multiplicative Symmetria takes values that are not zero and are below 2^" + LIMIT_BITS);
    }
    IdWeights weights = IdWeights.of(ids.next());
    BigInteger pad = pad(weights);
    BigInteger masked =
        value.multiply(value).multiply(GENERATOR.modPow(pad.mod(ORDER), PRIME)).mod(PRIME);
    return new Ciphertext(masked, (value.signum() < 0) ^ pad.testBit(0), weights);
  }

  public BigInteger decrypt(Ciphertext ciphertext) {
    BigInteger pad = pad(ciphertext.weights);
    BigInteger square = ciphertext.value.multiply(GENERATOR.modPow(pad.negate().mod(ORDER), PRIME));
    BigInteger root = square.modPow(PRIME.add(BigInteger.ONE).shiftRight(2), PRIME);
    BigInteger magnitude = root.min(PRIME.subtract(root));
    return (ciphertext.sign ^ pad.testBit(0)) ? magnitude.negate() : magnitude;
  }

  /** Swaps the ciphertext's ids for one new id. */
  public Ciphertext refresh(Ciphertext ciphertext) {
    IdWeights fresh = IdWeights.of(ids.next());
    BigInteger change = pad(fresh).subtract(pad(ciphertext.weights));
    BigInteger value =
        ciphertext.value.multiply(GENERATOR.modPow(change.mod(ORDER), PRIME)).mod(PRIME);
    return new Ciphertext(value, ciphertext.sign ^ change.testBit(0), fresh);
  }

  /** The group's order is odd, so the pad's parity and its residue are independent. */
  private BigInteger pad(IdWeights weights) {
    List<BigInteger> runs = new ArrayList<>();
    weights.forEachRun(
        (first, length, weight) ->
            runs.add(
                function(first.high(), first.low())
                    .subtract(function(first.high(), first.low() + length))
                    .multiply(weight)));
    return runs.stream().reduce(BigInteger.ZERO, BigInteger::add);
  }

  private BigInteger function(long high, long low) {
    byte[] id = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    return new BigInteger(1, Primitives.derive(seed, "symmetria-product", id, PAD_BYTES));
  }

  /** An encrypted factor. Its arithmetic needs no key. Immutable. */
  public static final class Ciphertext {
    private final BigInteger value;
    private final boolean sign;
    private final IdWeights weights;

    private Ciphertext(BigInteger value, boolean sign, IdWeights weights) {
      this.value = value;
      this.sign = sign;
      this.weights = weights;
    }

    public BigInteger value() {
      return value;
    }

    public Ciphertext multiply(Ciphertext other) {
      return new Ciphertext(
          value.multiply(other.value).mod(PRIME), sign ^ other.sign, weights.plus(other.weights));
    }

    /** The exponent may be zero or negative. */
    public Ciphertext power(BigInteger exponent) {
      return new Ciphertext(
          value.modPow(exponent, PRIME), sign && exponent.testBit(0), weights.times(exponent));
    }

    public Ciphertext inverse() {
      return power(BigInteger.ONE.negate());
    }
  }
}
