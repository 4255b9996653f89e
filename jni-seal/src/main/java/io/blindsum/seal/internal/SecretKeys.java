package io.blindsum.seal.internal;

import java.nio.charset.StandardCharsets;
import org.bouncycastle.crypto.digests.SHAKEDigest;

/** Expands a seed into a ternary secret key, in a way that no version of SEAL can change. */
final class SecretKeys {
  private static final int MINIMUM_SEED_LENGTH = 32;

  private SecretKeys() {}

  /**
   * Reads SHAKE256 of a label and the seed byte by byte. A byte b gives the coefficient (b mod 3) -
   * 1, and 255 is skipped so that the three are equally likely. The label keeps the keys of
   * different schemes and degrees unrelated.
   */
  static byte[] expand(SealParameters parameters, byte[] seed) {
    if (seed.length < MINIMUM_SEED_LENGTH) {
      throw new IllegalArgumentException("A seed needs " + MINIMUM_SEED_LENGTH + " random bytes");
    }
    byte[] label =
        ("blindsum " + parameters.type() + " " + parameters.degree() + " secret key\0")
            .getBytes(StandardCharsets.US_ASCII);
    SHAKEDigest stream = new SHAKEDigest(256);
    stream.update(label, 0, label.length);
    stream.update(seed, 0, seed.length);
    byte[] key = new byte[parameters.degree()];
    for (int i = 0; i < key.length; ) {
      stream.doOutput(key, i, 1);
      int drawn = Byte.toUnsignedInt(key[i]);
      if (drawn != 255) {
        key[i++] = (byte) (drawn % 3 - 1);
      }
    }
    return key;
  }
}
