package io.blindsum.core.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import io.blindsum.core.encoder.insecure.InsecureASEnc;
import io.blindsum.core.encoder.insecure.InsecureEncryptor;
import io.blindsum.core.encoder.insecure.InsecureFSEnc;
import io.blindsum.core.encoder.insecure.InsecureIncrementalRache;
import io.blindsum.core.encoder.insecure.InsecureRache;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.symmetria.Symmetria;
import io.blindsum.core.symmetria.SymmetriaCiphertext;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodersTest {
  private final Symmetria scheme = Symmetria.fromSeed(Cells.seed(1));
  private final List<BigInteger> values =
      new Random(1).longs(600, -70_000, 70_000).mapToObj(BigInteger::valueOf).toList();

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 10})
  void should_encrypt_correctly_as_published(int radix) {
    List<InsecureEncryptor<SymmetriaCiphertext>> encryptors =
        List.of(
            new InsecureRache<>(scheme, radix, 4),
            new InsecureASEnc<>(scheme, radix, 4),
            new InsecureFSEnc<>(scheme, radix, 8),
            new InsecureIncrementalRache<>(scheme, radix, PivotPlacement.QUANTILE, false));
    for (InsecureEncryptor<SymmetriaCiphertext> encryptor : encryptors) {
      try (encryptor) {
        assertThat(scheme.decrypt(encryptor.encrypt(BigInteger.ZERO))).isZero();
        assertThat(values)
            .allMatch(value -> scheme.decrypt(encryptor.encrypt(value)).equals(value));
      }
    }
  }

  @Test
  void should_use_each_ring_entry_once_in_published_fsenc() {
    try (InsecureFSEnc<SymmetriaCiphertext> fsenc = new InsecureFSEnc<>(scheme, 10, 4)) {
      fsenc.fillRings();
      List<BigInteger> ids =
          IntStream.range(0, 500)
              .parallel()
              .mapToObj(i -> fsenc.encrypt(BigInteger.valueOf(907)).ids().keySet())
              .flatMap(Set::stream)
              .toList();
      assertThat(new HashSet<>(ids)).hasSize(500 * 3 * 2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void should_aggregate_by_frequencies(boolean lowMemory) {
    SymmetriaCiphertext total =
        new InsecureIncrementalRache<>(scheme, 8, PivotPlacement.EVEN, lowMemory)
            .encryptSum(values);
    assertThat(scheme.decrypt(total))
        .isEqualTo(values.stream().reduce(BigInteger.ZERO, BigInteger::add));
  }

  @Test
  void should_move_quantile_pivots_to_where_the_values_are() {
    InsecureIncrementalRache<SymmetriaCiphertext> encryptor =
        new InsecureIncrementalRache<>(scheme, 4, PivotPlacement.QUANTILE, false);
    BigInteger common = BigInteger.valueOf(1023);
    assertThat(encryptor.encrypt(common).ids()).hasSize(9);
    IntStream.range(0, 256).forEach(i -> encryptor.encrypt(common));
    assertThat(encryptor.encrypt(common).ids()).hasSize(1);
  }

  @Test
  void should_find_a_users_encoder_and_mask_its_output() {
    try (CellEngine engine = CellEngine.create(Keyring.generate())) {
      ColumnCipher cipher =
          engine.column(Cells.summable("symmetria", "small-values", Map.of("largest", "9")));
      List<ByteBuffer> cells =
          List.of(Cells.seal(cipher, 7), Cells.seal(cipher, 7), Cells.seal(cipher, -500));
      assertThat(Cells.sum(cipher, cells)).isEqualTo(-486);
      assertThat(Cells.number(cells.get(0), 32, 16))
          .isNotEqualTo(Cells.number(cells.get(1), 32, 16));
    }
  }
}
