package io.blindsum.bench.lattice;

import io.blindsum.seal.internal.SealEngine;
import io.blindsum.seal.internal.SealParameters;
import java.security.SecureRandom;

/**
 * SEAL's public-key encryption at the parameters of a cell. Its plaintext is encoded in advance and
 * its result stays in native memory, so neither step counts against it.
 */
final class SealBaseline implements AutoCloseable {
  private final SealEngine engine;

  SealBaseline(SealParameters.Type type) {
    engine = SealEngine.fromSeed(SealParameters.forSums(type), randomSeed());
  }

  static byte[] randomSeed() {
    byte[] seed = new byte[32];
    new SecureRandom().nextBytes(seed);
    return seed;
  }

  double microsToEncrypt(int times) {
    long start = System.nanoTime();
    for (int i = 0; i < times; i++) {
      engine.encryptBaseline();
    }
    return (System.nanoTime() - start) / 1e3 / times;
  }

  @Override
  public void close() {
    engine.close();
  }
}
