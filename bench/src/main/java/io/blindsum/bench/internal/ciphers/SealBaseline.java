package io.blindsum.bench.internal.ciphers;

import io.blindsum.core.BlindsumException;
import io.blindsum.seal.internal.SealEngine;
import io.blindsum.seal.internal.SealParameters;

/**
 * SEAL's public-key encryption at the parameters of what it is set against. Its plaintext is
 * encoded in advance and the clock is read in native code, so neither encoding nor copying counts
 * against it.
 */
final class SealBaseline implements AutoCloseable {
  private static final double SCALE = 0x1p20;

  private final SealEngine engine;

  SealBaseline(SealParameters parameters) {
    engine = SealEngine.fromSeed(parameters, BareScheme.newSeed());
  }

  double microsToEncrypt(int times) {
    long[] ciphertext = engine.encryptZero();
    long nanos = 0;
    for (int i = 0; i < times; i++) {
      nanos += engine.encryptBaseline(ciphertext);
      if (Math.round(engine.decrypt(ciphertext, SCALE)[0]) != 1) {
        throw new BlindsumException("SEAL's encryption of 1 decrypts to something else.");
      }
    }
    return nanos / 1e3 / times;
  }

  @Override
  public void close() {
    engine.close();
  }
}
