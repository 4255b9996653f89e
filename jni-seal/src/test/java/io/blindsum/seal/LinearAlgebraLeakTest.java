package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.encoder.insecure.InsecureASEnc;
import io.blindsum.core.encoder.insecure.InsecureEncryptor;
import io.blindsum.core.encoder.insecure.InsecureRache;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinearAlgebraLeakTest {
  private static final int BITS = 20;
  private static final int SECRET_ROWS = 200;

  /** The caches have 21 and 80 entries. This many rows are all but certain to span them. */
  private static final int KNOWN_ROWS = 200;

  @AutoClose
  private final LatticeScheme scheme =
      LatticeScheme.withSecretKey(LatticeParameters.CKKS_COMPACT, new byte[32]);

  @Test
  void should_recover_every_value_from_rache_as_published() {
    assertThat(recoveredFrom(new InsecureRache<>(scheme, 2, BITS))).isEqualTo(SECRET_ROWS);
  }

  @Test
  void should_recover_every_value_from_asenc_as_published() {
    assertThat(recoveredFrom(new InsecureASEnc<>(scheme, 2, BITS))).isEqualTo(SECRET_ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"direct", "rache", "incremental-rache", "asenc", "fsenc"})
  void should_recover_no_value_from_stored_cells(String encoder) {
    try (CellEngine engine = CellEngine.create(Keyring.generate())) {
      ColumnCipher cipher = engine.column(Cells.column("ckks", encoder).build());

      assertThat(recovered(value -> Cells.residues(Lanes.COMPACT, Cells.seal(cipher, value))))
          .isZero();
    }
  }

  private static long recoveredFrom(InsecureEncryptor<LatticeCiphertext> encryptor) {
    return recovered(value -> encryptor.encrypt(BigInteger.valueOf(value)).residues());
  }

  private static long recovered(LongFunction<long[]> encryption) {
    Random values = new Random(5);
    LinearAttack attack = new LinearAttack();
    values.longs(KNOWN_ROWS, 0, 1 << BITS).forEach(v -> attack.learn(encryption.apply(v), v));
    return values
        .longs(SECRET_ROWS, 0, 1 << BITS)
        .filter(value -> attack.guess(encryption.apply(value)) == value)
        .count();
  }
}
