package io.blindsum.seal.internal.bfv;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A BFV parameter set, the evaluation keys that go with it, and the byte layout of its polynomials.
 * SEAL refuses to use a set that is below 128-bit security. Immutable.
 *
 * <p>A ciphertext's <i>level</i> is its number of primes. The last prime serves key switching only.
 * A polynomial is laid out prime by prime, each residue big-endian in as few bytes as its prime.
 */
public final class BfvParameters {
  private final int degree;
  private final long plainModulus;
  private final long[] primes;
  private final List<Integer> rotations;
  private final boolean multiplies;

  /**
   * Takes the largest primes of the given sizes that suit the degree.
   *
   * @param rotations the steps that get a key, in ascending order
   * @param multiplies whether there is a relinearisation key
   */
  public BfvParameters(
      int degree,
      long plainModulus,
      List<Integer> primeBits,
      List<Integer> rotations,
      boolean multiplies) {
    this.degree = degree;
    this.plainModulus = plainModulus;
    this.rotations = List.copyOf(rotations);
    this.multiplies = multiplies;
    List<Long> found = new ArrayList<>();
    for (int bits : primeBits) {
      long candidate = (1L << bits) + 1;
      do {
        candidate -= 2L * degree;
      } while (found.contains(candidate) || !BigInteger.valueOf(candidate).isProbablePrime(64));
      found.add(candidate);
    }
    primes = found.stream().mapToLong(Long::longValue).sorted().toArray();
  }

  /** The number of slots. They form two rows, and a rotation turns each row on its own. */
  public int slots() {
    return degree;
  }

  /** Slots hold numbers modulo this, and decrypt to those nearest to zero. */
  public long plainModulus() {
    return plainModulus;
  }

  /** The highest level of a ciphertext. */
  public int topLevel() {
    return primes.length - 1;
  }

  /** The binary logarithm of the modulus at a level. */
  public double modulusBits(int level) {
    return Arrays.stream(primes, 0, level).mapToDouble(StrictMath::log).sum() / StrictMath.log(2);
  }

  /** The length of a written ciphertext. */
  public int ciphertextBytes(int level) {
    return 2 * degree * Arrays.stream(primes, 0, level).mapToInt(BfvParameters::width).sum();
  }

  /** The length of the evaluation keys. */
  public int keyBytes() {
    return keySteps().size() * topLevel() * ciphertextBytes(primes.length);
  }

  long[] primes() {
    return primes.clone();
  }

  List<Integer> rotations() {
    return rotations;
  }

  /** The evaluation keys, in the order in which they are written. */
  List<Integer> keySteps() {
    List<Integer> steps = new ArrayList<>(rotations);
    if (multiplies) {
      steps.add(BfvNative.RELINEARISATION);
    }
    return steps;
  }

  /** Writes any number of polynomials of one level. */
  void pack(long[] residues, int level, ByteBuffer target) {
    byte[] block = new byte[degree * Long.BYTES];
    ByteBuffer view = ByteBuffer.wrap(block);
    for (int start = 0; start < residues.length; start += degree) {
      int width = width(primes[start / degree % level]);
      for (int index = 0; index < degree; index++) {
        view.putLong(index * width, residues[start + index] << (Long.SIZE - Byte.SIZE * width));
      }
      target.put(block, 0, degree * width);
    }
  }

  /** Reads a pair of polynomials, and checks each residue. */
  long[] unpack(ByteBuffer source, int level) {
    if (source.remaining() < ciphertextBytes(level)) {
      throw new BlindsumException("A ciphertext is cut short.");
    }
    long[] residues = new long[2 * level * degree];
    byte[] block = new byte[degree * Long.BYTES];
    ByteBuffer view = ByteBuffer.wrap(block);
    for (int start = 0; start < residues.length; start += degree) {
      long prime = primes[start / degree % level];
      int width = width(prime);
      source.get(block, 0, degree * width);
      for (int index = 0; index < degree; index++) {
        long residue = view.getLong(index * width) >>> (Long.SIZE - Byte.SIZE * width);
        if (residue < 0 || residue >= prime) {
          throw new BlindsumException("A coefficient is out of range.");
        }
        residues[start + index] = residue;
      }
    }
    return residues;
  }

  private static int width(long prime) {
    return (Long.SIZE - Long.numberOfLeadingZeros(prime) + Byte.SIZE - 1) / Byte.SIZE;
  }
}
