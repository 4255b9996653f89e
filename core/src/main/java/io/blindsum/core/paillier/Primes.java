package io.blindsum.core.paillier;

import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The primes that a seed stands for, as docs/format.md specifies them. Both are 3 modulo 4. */
final class Primes {
  private static final int SIEVE_LIMIT = 1 << 17;
  private static final int WINDOW = 4096;
  private static final int[] SMALL_PRIMES = oddPrimesBelow(SIEVE_LIMIT);

  private Primes() {}

  /** The least suitable prime at or above a start that is derived from the seed. */
  static BigInteger derive(
      byte[] seed,
      String purpose,
      int bits,
      Predicate<BigInteger> suitable,
      BigArithmetic arithmetic) {
    BigInteger start =
        new BigInteger(1, Primitives.derive(seed, purpose, new byte[0], bits / Byte.SIZE))
            .setBit(bits - 1)
            .setBit(bits - 2)
            .setBit(1)
            .setBit(0);
    while (true) {
      BitSet composite = sieve(start);
      for (int i = composite.nextClearBit(0); i < WINDOW; i = composite.nextClearBit(i + 1)) {
        BigInteger candidate = start.add(BigInteger.valueOf(4L * i));
        if (arithmetic.isPrime(candidate) && suitable.test(candidate)) {
          return candidate;
        }
      }
      start = start.add(BigInteger.valueOf(4L * WINDOW));
    }
  }

  /** Marks each i for which start + 4i has a small factor. */
  private static BitSet sieve(BigInteger start) {
    BitSet composite = new BitSet(WINDOW);
    for (long prime : SMALL_PRIMES) {
      long half = (prime + 1) / 2; // The inverse of 2.
      long shortfall = prime - start.mod(BigInteger.valueOf(prime)).longValue();
      for (long i = shortfall * half * half % prime; i < WINDOW; i += prime) {
        composite.set((int) i);
      }
    }
    return composite;
  }

  private static int[] oddPrimesBelow(int limit) {
    BitSet composite = new BitSet(limit);
    for (int factor = 3; factor * factor < limit; factor += 2) {
      for (int multiple = factor * factor; multiple < limit; multiple += 2 * factor) {
        composite.set(multiple);
      }
    }
    return IntStream.range(3, limit).filter(n -> n % 2 == 1 && !composite.get(n)).toArray();
  }
}
