package io.blindsum.seal.internal;

import java.util.List;
import java.util.stream.LongStream;

/**
 * A parameter set of SEAL. The primes are spelt out, since stored data depends on them.
 *
 * @param degree the number of coefficients in a polynomial
 * @param primes the primes of a ciphertext
 * @param specialPrime the further prime that only keys have, or zero if there is none
 * @param plainModulus the modulus of a plaintext's coefficients, which CKKS ignores
 */
public record SealParameters(
    Type type, int degree, List<Long> primes, long specialPrime, long plainModulus) {

  private static final long PLAIN_MODULUS = (1L << 40) + 1;

  /** The schemes, with their numbers in {@code seal::scheme_type}. */
  public enum Type {
    CKKS(2),
    BGV(3);

    private final int number;

    Type(int number) {
      this.number = number;
    }

    int number() {
      return number;
    }
  }

  public SealParameters {
    primes = List.copyOf(primes);
  }

  /**
   * Returns the set of compact cells. Its one prime is SEAL's default at this degree, and takes all
   * the 54 bits that 128-bit security allows.
   */
  public static SealParameters forCompactSums(Type type) {
    return new SealParameters(type, 2048, List.of(0x3fffffff000001L), 0, (1L << 18) + 1);
  }

  /** Returns the set of wide cells, whose 44-bit residues leave 20 spare bits in a lane. */
  public static SealParameters forSums(Type type) {
    return new SealParameters(
        type, 4096, List.of(0xfffffffc001L, 0xffffffa2001L), 0x1f6001L, PLAIN_MODULUS);
  }

  /** Returns a set with 162 bits of modulus, enough for a product of ciphertexts. */
  public static SealParameters forProducts(Type type) {
    List<Long> primes = List.of(0x3fffffffef8001L, 0x3fffffffeb8001L, 0x3fffffffe7c001L);
    return new SealParameters(type, 8192, primes, 0xfffffffffb4001L, PLAIN_MODULUS);
  }

  /** Returns the number of residues in one polynomial of a ciphertext, which has two. */
  public int polynomialLength() {
    return primes.size() * degree;
  }

  public boolean hasSpecialPrime() {
    return specialPrime != 0;
  }

  long[] keyPrimes() {
    return LongStream.concat(
            primes.stream().mapToLong(Long::longValue),
            hasSpecialPrime() ? LongStream.of(specialPrime) : LongStream.empty())
        .toArray();
  }
}
