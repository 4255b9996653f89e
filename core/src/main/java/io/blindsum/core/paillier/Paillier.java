package io.blindsum.core.paillier;

import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.Map;

/**
 * Paillier encryption as c = (1 + m·n)·hs^a mod n², with a fresh a for each ciphertext.
 * Thread-safe. Results are right while their magnitude stays below n/2.
 *
 * <p>Options have their policy names: {@code modulus-bits}, {@code memory-budget}, {@code
 * ring-length} and {@code short-exponent}. Table look-ups depend on secret digits, so this does not
 * resist a hostile process on the same processor.
 */
public final class Paillier implements AdditiveScheme<PaillierCiphertext>, AutoCloseable {
  private final PaillierKey key;
  private final MaskSource masks;

  Paillier(PaillierKey key, PaillierSettings settings) {
    this.key = key;
    this.masks = new MaskSource(MaskKernel.of(key), settings);
  }

  /** The scheme under the private key that 32 secret random bytes stand for. */
  public static Paillier fromSeed(byte[] seed, Map<String, String> options) {
    int bits = PaillierSettings.modulusBits(options);
    return new Paillier(
        PaillierKey.fromSeed(Primitives.requireSeed(seed), bits, Gmp.bestArithmetic()),
        PaillierSettings.of(options));
  }

  /** The scheme under the bytes of {@link #publicKey}. It cannot decrypt. */
  public static Paillier fromPublicKey(byte[] encoded, Map<String, String> options) {
    int bits = PaillierSettings.modulusBits(options);
    return new Paillier(
        PaillierKey.fromPublicBytes(encoded, bits, Gmp.bestArithmetic()),
        PaillierSettings.of(options));
  }

  /**
   * What makes the masks in this process: {@code ifma}, {@code avx2}, {@code gmp} or {@code jdk}.
   */
  public static String kernel() {
    return KernelLibraries.best()
        .map(KernelLibraries.Choice::name)
        .orElseGet(() -> Gmp.bestArithmetic() instanceof GmpArithmetic ? "gmp" : "jdk");
  }

  public byte[] publicKey() {
    return key.publicBytes();
  }

  /** The public modulus n. */
  public BigInteger modulus() {
    return key.n();
  }

  /**
   * Builds the largest mask table that the memory budget allows, which otherwise happens in the
   * background once a job proves long.
   *
   * @return the table's size in bytes
   */
  public long buildFullTable() {
    masks.buildFullTable();
    return masks.tableBytes();
  }

  @Override
  public PaillierCiphertext encrypt(BigInteger value) {
    return new PaillierCiphertext(masks.take().encrypt(value));
  }

  @Override
  public BigInteger decrypt(PaillierCiphertext ciphertext) {
    return key.decrypt(ciphertext.value());
  }

  @Override
  public PaillierCiphertext refresh(PaillierCiphertext ciphertext) {
    return new PaillierCiphertext(
        ciphertext.value().multiply(masks.take().zero()).mod(key.nSquared()));
  }

  @Override
  public AdditiveScheme.Sum<PaillierCiphertext> newSum() {
    return new PaillierSum(key);
  }

  @Override
  public PaillierCiphertext add(PaillierCiphertext left, PaillierCiphertext right) {
    return new PaillierCiphertext(left.value().multiply(right.value()).mod(key.nSquared()));
  }

  MaskSource masks() {
    return masks;
  }

  /** Ends the threads and frees the table. */
  @Override
  public void close() {
    masks.close();
  }
}
