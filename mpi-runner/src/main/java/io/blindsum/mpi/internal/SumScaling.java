package io.blindsum.mpi.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.paillier.Paillier;
import io.blindsum.core.paillier.PaillierCiphertext;
import java.math.BigInteger;
import java.util.Map;

/**
 * Strong and weak scaling of Paillier encryption. Ranks encrypt their values and add them up, their
 * partial sums are reduced to the root, and the root decrypts and checks the total.
 *
 * <p>The key is made for the run. The root keeps its private half, and sends only the public one.
 */
final class SumScaling {
  private final MpiWorld world;
  private final Timings timings;
  private final int values;
  private final Map<String, String> options;

  SumScaling(MpiWorld world, Timings timings, int values, String memoryBudget) {
    this.world = world;
    this.timings = timings;
    this.values = values;
    // Without a ring, a rank encrypts on one thread and does all the work that is timed.
    this.options = Map.of("ring-length", "0", "memory-budget", memoryBudget);
  }

  void run() {
    byte[] seed = Primitives.randomBytes(Primitives.KEY_LENGTH);
    try (Paillier own = world.together(() -> Paillier.fromSeed(seed, options));
        Paillier shared = Paillier.fromPublicKey(world.broadcast(own::publicKey), options)) {
      timings.time("init", shared::buildFullTable);
      timings.report("init");
      timings.repeat(
          () -> {
            for (int ranks : timings.rankCounts()) {
              timings.time("strong." + ranks + ".exec", () -> sum(own, shared, ranks, values));
              timings.time(
                  "weak." + ranks + ".exec", () -> sum(own, shared, ranks, (long) values * ranks));
            }
          });
    }
    for (int ranks : timings.rankCounts()) {
      double strong = timings.report("strong." + ranks + ".exec");
      timings.figure("strong." + ranks + ".speedup", timings.seconds("strong.1.exec") / strong);
      double weak = timings.report("weak." + ranks + ".exec");
      timings.figure("weak." + ranks + ".efficiency", timings.seconds("weak.1.exec") / weak);
    }
  }

  /** Adds up the numbers from 1 to {@code count} under encryption. */
  private boolean sum(Paillier own, Paillier shared, int ranks, long count) {
    if (world.rank() >= ranks) {
      return true;
    }
    PaillierCiphertext partial = shared.encrypt(BigInteger.ZERO);
    for (long value = 1L + world.rank(); value <= count; value += ranks) {
      partial = shared.add(partial, shared.encrypt(BigInteger.valueOf(value)));
    }
    byte[] total =
        world.reduce(
            ranks, bytes(partial), (left, right) -> bytes(shared.add(parse(left), parse(right))));
    BigInteger expected = BigInteger.valueOf(count).multiply(BigInteger.valueOf(count + 1));
    if (world.isRoot() && !own.decrypt(parse(total)).equals(expected.shiftRight(1))) {
      throw new BlindsumException("The sum over " + ranks + " ranks is wrong.");
    }
    return true;
  }

  private static byte[] bytes(PaillierCiphertext ciphertext) {
    return ciphertext.value().toByteArray();
  }

  private static PaillierCiphertext parse(byte[] bytes) {
    return new PaillierCiphertext(new BigInteger(bytes));
  }
}
