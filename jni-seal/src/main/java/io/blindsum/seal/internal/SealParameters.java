package io.blindsum.seal.internal;

import java.util.List;

/**
 * A parameter set of SEAL. The primes are spelt out, since stored data depends on them.
 *
 * @param degree the number of coefficients in a polynomial
 * @param primes the primes of a ciphertext
 * @param specialPrime the further prime that only keys have
 * @param plainModulus the modulus of a plaintext's coefficients, which CKKS ignores
 */
public record SealParameters(
    Type type, int degree, List<Long> primes, long specialPrime, long plainModulus) {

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

  /** Returns the number of residues in one polynomial of a ciphertext, which has two. */
  public int polynomialLength() {
    return primes.size() * degree;
  }

  long[] keyPrimes() {
    long[] all = new long[primes.size() + 1];
    for (int i = 0; i < primes.size(); i++) {
      all[i] = primes.get(i);
    }
    all[primes.size()] = specialPrime;
    return all;
  }
}
