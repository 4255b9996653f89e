package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.scheme.AdditiveScheme;
import io.blindsum.seal.internal.SealEngine;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Exact arithmetic on encrypted integers, in CKKS or BGV. Thread-safe.
 *
 * <p>Every ciphertext carries worst-case bounds on its noise and its digits. An operation whose
 * result might not decrypt exactly throws {@link BlindsumException}. Ciphertexts are not
 * authenticated.
 *
 * <p>The key is held in native memory until {@link #close}, which may be called twice, or while
 * other threads use the scheme.
 */
public final class LatticeScheme implements AdditiveScheme<LatticeCiphertext>, AutoCloseable {
  private final LatticeParameters parameters;
  private final SealEngine engine;
  private final Residues arithmetic;
  private final Bounds zeroBounds;

  private LatticeScheme(LatticeParameters parameters, SealEngine engine) {
    this.parameters = parameters;
    this.engine = engine;
    this.arithmetic = new Residues(parameters.seal());
    this.zeroBounds = Bounds.zero(parameters, engine.hasSecretKey());
  }

  /**
   * Returns the scheme under the secret key that a seed stands for, in every release.
   *
   * @param seed at least 32 secret random bytes
   * @throws BlindsumException if the native library is missing
   */
  public static LatticeScheme withSecretKey(LatticeParameters parameters, byte[] seed) {
    return new LatticeScheme(parameters, SealEngine.fromSeed(parameters.seal(), seed));
  }

  /**
   * Returns a scheme that can do all but decrypt and multiply two ciphertexts.
   *
   * @param publicKey the result of {@link #publicKey} under the same parameters
   * @throws BlindsumException if the key is malformed or the native library is missing
   */
  public static LatticeScheme withPublicKey(LatticeParameters parameters, byte[] publicKey) {
    if (publicKey.length % Long.BYTES != 0) {
      throw new BlindsumException("The public key has the wrong length for " + parameters);
    }
    long[] residues = new long[publicKey.length / Long.BYTES];
    ByteBuffer.wrap(publicKey).asLongBuffer().get(residues);
    return new LatticeScheme(parameters, SealEngine.fromPublicKey(parameters.seal(), residues));
  }

  /** Returns a public key. One secret key has many, so two schemes may return different ones. */
  public byte[] publicKey() {
    long[] residues = engine.publicKey();
    ByteBuffer bytes = ByteBuffer.allocate(residues.length * Long.BYTES);
    bytes.asLongBuffer().put(residues);
    return bytes.array();
  }

  @Override
  public LatticeCiphertext encrypt(BigInteger value) {
    long[] digits = DigitPolynomials.of(value);
    Bounds bounds = LatticeSum.requireFit(parameters, zeroBounds.plusDigits(digits.length));
    long[] residues = engine.encryptZero();
    arithmetic.addDigits(residues, digits, parameters.scaleBits());
    return new LatticeCiphertext(parameters, residues, bounds);
  }

  @Override
  public BigInteger decrypt(LatticeCiphertext ciphertext) {
    requireSecretKey("decrypt");
    Bounds bounds = ciphertext.bounds();
    double scale = Math.scalb(1.0, bounds.scaleBits());
    double[] coefficients = engine.decrypt(ciphertext.residuesFor(parameters), scale);
    return DigitPolynomials.evaluate(coefficients, bounds.length(), bounds.digit());
  }

  /** Adds a fresh encryption of zero. That hides the ciphertext's origin, but adds to its noise. */
  @Override
  public LatticeCiphertext refresh(LatticeCiphertext ciphertext) {
    Bounds bounds = ciphertext.bounds();
    // Zero is zero at any scale, so the mask need not be raised to that of a product.
    Bounds maskBounds = new Bounds(0, 0, zeroBounds.noise(), bounds.scaleBits());
    return add(ciphertext, new LatticeCiphertext(parameters, engine.encryptZero(), maskBounds));
  }

  @Override
  public Sum<LatticeCiphertext> newSum() {
    return emptySum();
  }

  /**
   * Returns an encryption of the product. The bounds allow one level of products, with sums and
   * multiples before and after it.
   *
   * @throws BlindsumException without the secret key, from which the relinearisation key is made,
   *     or under parameters that have no room for products
   */
  public LatticeCiphertext multiply(LatticeCiphertext left, LatticeCiphertext right) {
    if (!parameters.allowsProducts()) {
      throw new BlindsumException(
          "Multiplying ciphertexts needs the parameters " + parameters.seal().type() + "_PRODUCTS");
    }
    requireSecretKey("multiply ciphertexts");
    LatticeCiphertext first = opaque(left);
    LatticeCiphertext second = opaque(right);
    Bounds bounds =
        LatticeSum.requireFit(parameters, first.bounds().times(second.bounds(), parameters.seal()));
    long[] product = engine.multiply(first.residuesFor(parameters), second.residuesFor(parameters));
    return new LatticeCiphertext(parameters, product, bounds);
  }

  @Override
  public void close() {
    engine.close();
  }

  LatticeParameters parameters() {
    return parameters;
  }

  SealEngine engine() {
    return engine;
  }

  Residues arithmetic() {
    return arithmetic;
  }

  Bounds zeroBounds() {
    return zeroBounds;
  }

  LatticeSum emptySum() {
    return new LatticeSum(parameters, arithmetic);
  }

  /** SEAL refuses a product in which the key plays no part, as with a factor of 0·x or x - x. */
  private LatticeCiphertext opaque(LatticeCiphertext ciphertext) {
    long[] residues = ciphertext.residuesFor(parameters);
    boolean transparent =
        Arrays.stream(residues, residues.length / 2, residues.length).allMatch(each -> each == 0);
    return transparent ? refresh(ciphertext) : ciphertext;
  }

  private void requireSecretKey(String action) {
    if (!engine.hasSecretKey()) {
      throw new BlindsumException("A public key cannot " + action);
    }
  }
}
