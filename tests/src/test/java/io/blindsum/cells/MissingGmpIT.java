package io.blindsum.cells;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.paillier.Paillier;
import io.blindsum.core.paillier.PaillierCiphertext;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingGmpIT {
  private static final Map<String, String> OPTIONS =
      Map.of("modulus-bits", "2048", "ring-length", "0", "memory-budget", "2MB");
  private static final byte[] SEED = new byte[32];

  /** Encrypts under two keys, so that a warning for each would show. */
  public static void main(String[] arguments) {
    for (String value : arguments) {
      try (Paillier scheme = Paillier.fromSeed(SEED, OPTIONS)) {
        System.out.println(scheme.encrypt(new BigInteger(value)).value());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "none"})
  void should_warn_once_and_write_ciphertexts_that_gmp_decrypts(String kernel) throws Exception {
    Outcome outcome =
        Commands.finish(
                Commands.java(
                    MissingGmpIT.class,
                    List.of(
                        "-Dblindsum.gmp=absent",
                        "-Dblindsum.kernel=" + kernel,
                        "-XX:TieredStopAtLevel=4"),
                    "-123",
                    "7"))
            .succeeded();
    assertThat(outcome.err()).containsOnlyOnce("GMP could not be loaded");
    try (Paillier scheme = Paillier.fromSeed(SEED, OPTIONS)) {
      assertThat(outcome.lines())
          .map(line -> scheme.decrypt(new PaillierCiphertext(new BigInteger(line))).intValue())
          .containsExactly(-123, 7);
    }
  }
}
