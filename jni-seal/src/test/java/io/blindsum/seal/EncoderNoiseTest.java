package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncoderNoiseTest {
  @ParameterizedTest
  @ValueSource(strings = {"rache", "incremental-rache", "asenc", "fsenc"})
  void should_leave_room_to_store_any_bigint_by_default_under_a_public_key(String name) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(LatticeParameters.CKKS, new byte[32]);
        LatticeScheme writer =
            LatticeScheme.withPublicKey(LatticeParameters.CKKS, scheme.publicKey());
        Encoder<LatticeCiphertext> encoder = EncoderProvider.named(name).create(writer, Map.of())) {
      LatticeSum sum = writer.emptySum();
      encoder.encode(BigInteger.valueOf(Long.MAX_VALUE), sum);
      Bounds cells = sum.bounds().plus(writer.zeroBounds()).repeated(Lanes.MOST_CELLS);

      assertThat(cells.fit(LatticeParameters.CKKS.seal())).isTrue();
      assertThat(scheme.decrypt(sum.result())).isEqualTo(Long.MAX_VALUE);
    }
  }

  /** Under a public key, these radices take CKKS past its bound. BGV has more room. */
  @ParameterizedTest
  @CsvSource({"ckks,fsenc,2", "ckks,rache,256", "bgv,fsenc,2"})
  void should_stay_exact_when_an_encoder_is_too_noisy(String scheme, String name, String radix) {
    ColumnSpec spec =
        Cells.column(scheme, name).options(Map.of("radix", radix, "ring-length", "0")).build();
    BigInteger value = BigInteger.ONE.shiftLeft(128).subtract(BigInteger.ONE);
    try (CellEngine engine = CellEngine.create(Keyring.generate());
        CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(spec)))) {
      ColumnCipher reader = engine.column(spec);
      byte[] cell = Cells.seal(writer.column(spec), value);

      assertThat(Cells.repeat(reader, cell, Lanes.MOST_CELLS).integer())
          .isEqualTo(value.multiply(BigInteger.valueOf(Lanes.MOST_CELLS)));
    }
  }
}
