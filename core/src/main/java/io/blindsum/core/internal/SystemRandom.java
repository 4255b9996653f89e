package io.blindsum.core.internal;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.util.Arrays;

/*
 * The JDK's nextBytes would give the same bytes in two copies of a process. NativePRNG mixes a
 * SHA1PRNG, seeded once, with a buffer that it trusts for 100 ms of wall time. DRBG runs on its
 * state, and even a new instance, or reseed(), draws on one static DRBG that was seeded once. In
 * both, generateSeed alone goes to the operating system every time.
 */
/**
 * Randomness that has no state in this process for a snapshot to copy: each call asks the operating
 * system. Draw many small numbers through {@link RandomChoices}. Thread-safe.
 */
@SuppressWarnings("serial")
final class SystemRandom extends SecureRandom {
  SystemRandom() {
    super(new Unbuffered(), null);
  }

  private static final class Unbuffered extends SecureRandomSpi {
    private final SecureRandom seeds = seedSource();

    /** On Unix the default takes seeds from /dev/random, which can block before Linux 5.6. */
    private static SecureRandom seedSource() {
      try {
        return SecureRandom.getInstance("NativePRNGNonBlocking");
      } catch (NoSuchAlgorithmException e) {
        return new SecureRandom();
      }
    }

    @Override
    protected void engineNextBytes(byte[] bytes) {
      byte[] drawn = seeds.generateSeed(bytes.length);
      System.arraycopy(drawn, 0, bytes, 0, bytes.length);
      Arrays.fill(drawn, (byte) 0);
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
      return seeds.generateSeed(length);
    }

    @Override
    protected void engineSetSeed(byte[] seed) {
      // There is no state for it to add to.
    }
  }
}
