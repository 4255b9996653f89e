package io.blindsum.seal.internal;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SealEngineTest {
  private static final SealParameters CKKS = SealParameters.forSums(SealParameters.Type.CKKS);
  private static final SealParameters COMPACT =
      SealParameters.forCompactSums(SealParameters.Type.CKKS);
  private static final List<Long> PRIMES = CKKS.primes();
  private static final byte[] SEED = new byte[32];

  @AutoClose private final SealEngine engine = SealEngine.fromSeed(CKKS, SEED);

  @Test
  void should_expand_a_seed_as_shake256_does_elsewhere() {
    // From Python's hashlib.shake_256.
    byte[] key = SecretKeys.expand(CKKS, SEED);

    assertThat(Arrays.copyOf(key, 12)).containsExactly(1, 0, 0, -1, -1, 0, 0, 0, 1, 1, -1, 0);
    assertThat(Arrays.hashCode(key)).isEqualTo(-1615831051);
  }

  @Test
  void should_add_fresh_noise_of_the_standard_size_to_each_encryption() {
    double[] noise = engine.decrypt(engine.encryptZero(), 1);

    // The variance is 10.5, and its estimate from 4096 draws has a deviation of 0.23.
    assertThat(meanSquare(noise)).isBetween(8.0, 13.0);
    assertThat(Arrays.stream(noise).map(Math::abs).max().orElseThrow()).isLessThanOrEqualTo(21);
    assertThat(engine.decrypt(engine.encryptZero(), 1)).isNotEqualTo(noise);
  }

  @Test
  void should_multiply_the_noise_of_bgv_by_its_plain_modulus() {
    SealParameters bgv = SealParameters.forSums(SealParameters.Type.BGV);
    byte[] key = SecretKeys.expand(bgv, SEED);
    // CKKS decryption under the same key shows the noise that BGV's would remove.
    long raw =
        SealNative.create(SealParameters.Type.CKKS.number(), 4096, CKKS.keyPrimes(), 0, key, null);
    try (SealEngine source = SealEngine.fromSeed(bgv, SEED)) {
      double[] noise = SealNative.decrypt(raw, source.encryptZero(), (double) bgv.plainModulus());

      assertThat(meanSquare(noise)).isBetween(8.0, 13.0);
    } finally {
      SealNative.destroy(raw);
    }
  }

  @ParameterizedTest
  @EnumSource
  void should_give_a_public_key_with_no_special_prime_the_standard_noise(SealParameters.Type type) {
    SealParameters parameters = SealParameters.forCompactSums(type);
    double scale = type == SealParameters.Type.BGV ? (double) parameters.plainModulus() : 1;
    byte[] key = SecretKeys.expand(parameters, SEED);
    long raw = SealNative.create(COMPACT.type().number(), 2048, COMPACT.keyPrimes(), 0, key, null);
    try (SealEngine owner = SealEngine.fromSeed(parameters, SEED)) {
      long[] publicKey = owner.publicKey();
      try (SealEngine writer = SealEngine.fromPublicKey(parameters, publicKey)) {
        double[] noise = SealNative.decrypt(raw, writer.encryptZero(), scale);

        assertThat(meanSquare(SealNative.decrypt(raw, publicKey, scale))).isBetween(8.0, 13.0);
        // Each of e·u and e1·s has a variance of 2048 · 10.5 · 2/3, which is 14,336.
        assertThat(meanSquare(noise)).isBetween(20_000.0, 39_000.0);
        assertThat(writer.encryptZero()).isNotEqualTo(writer.encryptZero());
        assertThat(writer.publicKey()).isEqualTo(publicKey);
      }
    } finally {
      SealNative.destroy(raw);
    }
  }

  @Test
  void should_refuse_a_draw_of_noise_past_its_bound_under_either_key() {
    byte[] randomness = new byte[40_960];
    for (int i = 0; i < randomness.length; i++) {
      randomness[i] = (byte) (i % 6 < 3 ? 0xff : 0x01);
    }
    int scheme = COMPACT.type().number();
    byte[] key = SecretKeys.expand(COMPACT, SEED);
    long owner = SealNative.create(scheme, 2048, COMPACT.keyPrimes(), 0, key, null);
    long writer = SealNative.create(scheme, 2048, COMPACT.keyPrimes(), 0, null, new long[4096]);
    try {
      for (long raw : new long[] {owner, writer}) {
        assertThatThrownBy(() -> SealNative.encryptZero(raw, randomness, new long[4096]))
            .hasMessageContaining("past its bound");
      }
    } finally {
      SealNative.destroy(owner);
      SealNative.destroy(writer);
    }
  }

  @Test
  void should_spread_residues_evenly_and_repeat_none() {
    long[] first = engine.encryptZero();
    long[] second = engine.encryptZero();

    // Half of 16,384 are expected in the upper half, with a deviation of 64.
    assertThat(Arrays.stream(first).filter(each -> each >= 1L << 43).count())
        .isBetween(7700L, 8700L);
    // Among 32,768 residues of 44 bits, three repeats have odds below 1e-14.
    assertThat(LongStream.concat(Arrays.stream(first), Arrays.stream(second)).distinct().count())
        .isGreaterThan(32_765);
  }

  @Test
  void should_fail_rather_than_run_short_of_randomness() {
    byte[] key = SecretKeys.expand(CKKS, SEED);
    long raw =
        SealNative.create(SealParameters.Type.CKKS.number(), 4096, CKKS.keyPrimes(), 0, key, null);
    try {
      assertThatThrownBy(() -> SealNative.encryptZero(raw, new byte[70_000], new long[16_384]))
          .hasMessageContaining("too few random bytes");
    } finally {
      SealNative.destroy(raw);
    }
  }

  @Test
  void should_keep_the_order_of_slots_that_stored_vectors_have() {
    // Slot j is the polynomial's value at the 3^j-th power of exp(2 pi i / 8192).
    long[] plain = engine.encodeSlots(new double[] {0, 0, 1}, 0x1p40);

    for (int i = 0; i < 4096; i++) {
      long expected = Math.round(0x1p40 / 2048 * Math.cos(Math.PI * 9 * i / 4096));
      assertThat(Math.floorMod(plain[i] - expected + 1, PRIMES.get(0))).isLessThanOrEqualTo(2);
    }
  }

  @Test
  void should_throw_on_arrays_that_are_not_ciphertexts() {
    long[] tooLarge = engine.encryptZero();
    tooLarge[4096] = PRIMES.get(1);
    long[] negative = engine.encryptZero();
    negative[16383] = -1;

    for (long[] bad : new long[][] {tooLarge, negative, new long[0], new long[16385], null}) {
      assertThatThrownBy(() -> engine.decrypt(bad, 1)).isInstanceOf(SealException.class);
      assertThatThrownBy(() -> engine.decryptSlots(bad, 1)).isInstanceOf(SealException.class);
      assertThatThrownBy(() -> engine.multiply(bad, bad)).isInstanceOf(SealException.class);
      assertThatThrownBy(() -> SealEngine.fromPublicKey(CKKS, bad))
          .isInstanceOf(SealException.class);
    }
  }

  @Test
  void should_throw_what_seal_itself_refuses() {
    SealParameters weak = new SealParameters(SealParameters.Type.CKKS, 2048, PRIMES, 0x1f6001, 0);

    assertThatThrownBy(() -> SealEngine.fromSeed(weak, SEED))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining("security");
    assertThatThrownBy(() -> engine.encodeSlots(new double[2049], 0x1p40))
        .hasMessageContaining("too large");
    assertThatThrownBy(() -> engine.encodeSlots(new double[] {Double.NaN}, 0x1p40))
        .hasMessageContaining("not finite");
  }

  @Test
  void should_survive_being_closed_under_other_threads() throws Exception {
    CountDownLatch running = new CountDownLatch(3);
    List<FutureTask<?>> users = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      FutureTask<?> user =
          new FutureTask<>(
              () -> {
                engine.encryptZero();
                running.countDown();
                while (true) {
                  assertThat(engine.decrypt(engine.encryptZero(), 1)[0]).isBetween(-21.0, 21.0);
                }
              });
      users.add(user);
      new Thread(user).start();
    }
    assertThat(running.await(120, SECONDS)).isTrue();
    engine.close();

    for (FutureTask<?> user : users) {
      assertThatThrownBy(() -> user.get(120, SECONDS))
          .hasRootCauseMessage("The lattice scheme is closed");
    }
  }

  private static double meanSquare(double[] noise) {
    return Arrays.stream(noise).map(e -> e * e).average().orElseThrow();
  }
}
