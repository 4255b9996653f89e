package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Report;
import io.blindsum.core.BlindsumException;
import io.blindsum.seal.internal.SealEngine;
import io.blindsum.seal.internal.SealParameters;

/** Shows that native calls leak nothing, by asking glibc how much the process has allocated. */
final class NativeMemory {
  private static final SealParameters PARAMETERS = SealParameters.forSums(SealParameters.Type.CKKS);
  private static final double SCALE = 0x1p40;
  private static final int OPERATIONS_PER_KEY = 500;
  private static final int SAMPLES = 4;

  private NativeMemory() {}

  static void run(int operations, Report report) {
    int keysPerSample = Math.max(1, operations / OPERATIONS_PER_KEY / SAMPLES);
    for (int warmUp = 0; warmUp < 10; warmUp++) {
      useOneKey();
      allocatedKibibytes();
    }
    report.figure("memory.after-0.kibibytes", allocatedKibibytes());
    for (int key = 1; key <= SAMPLES * keysPerSample; key++) {
      useOneKey();
      if (key % keysPerSample == 0) {
        report.figure(
            "memory.after-" + key * OPERATIONS_PER_KEY + ".kibibytes", allocatedKibibytes());
      }
    }
  }

  /** Takes a key through its whole life, with calls of each kind, failing ones included. */
  private static void useOneKey() {
    try (SealEngine engine = SealEngine.fromSeed(PARAMETERS, BareScheme.newSeed());
        SealEngine writer = SealEngine.fromPublicKey(PARAMETERS, engine.publicKey())) {
      engine.multiply(writer.encryptZero(), engine.encryptZero());
      for (int done = 0; done < OPERATIONS_PER_KEY; done += 5) {
        long[] ciphertext = engine.encryptZero();
        engine.decrypt(ciphertext, SCALE);
        engine.decryptSlots(ciphertext, SCALE);
        engine.encodeSlots(new double[] {done}, SCALE);
        ciphertext[ciphertext.length - 1] = -1;
        if (decrypts(engine, ciphertext)) {
          throw new BlindsumException("A residue that is out of range reached SEAL.");
        }
      }
    }
  }

  private static boolean decrypts(SealEngine engine, long[] ciphertext) {
    try {
      engine.decrypt(ciphertext, SCALE);
      return true;
    } catch (BlindsumException refused) {
      return false;
    }
  }

  private static long allocatedKibibytes() {
    return Malloc.bytes() / 1024;
  }
}
