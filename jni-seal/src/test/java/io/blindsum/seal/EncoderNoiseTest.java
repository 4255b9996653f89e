package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

class EncoderNoiseTest {
  private static final List<String> CACHING =
      List.of("rache", "incremental-rache", "asenc", "fsenc");

  /** The bigints with the most bits and the most decimal digits that are not zero. */
  private static final long[] LONGEST = {
    Long.MAX_VALUE, -Long.MAX_VALUE, Long.MIN_VALUE, 8_999_999_999_999_999_999L
  };

  @ParameterizedTest
  @EnumSource(names = "CKKS_VECTOR", mode = EnumSource.Mode.EXCLUDE)
  void should_leave_room_to_store_any_bigint_by_default_under_a_public_key(LatticeFormat format) {
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(format.parameters(), new byte[32]);
        LatticeScheme writer =
            LatticeScheme.withPublicKey(format.parameters(), scheme.publicKey())) {
      for (String name : CACHING) {
        try (Encoder<LatticeCiphertext> encoder =
            EncoderProvider.named(name).create(writer, Map.of())) {
          for (long value : LONGEST) {
            LatticeSum sum = writer.emptySum();
            encoder.encode(BigInteger.valueOf(value), sum);

            assertThat(format.canStore(sum.bounds(), writer.zeroBounds())).as(name).isTrue();
            assertThat(scheme.decrypt(sum.result())).isEqualTo(value);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CKKS", "BGV"})
  void should_store_up_to_a_hundred_terms_under_a_public_key(LatticeFormat format) {
    Bounds fresh = Bounds.zero(format.parameters(), false);
    Bounds term = fresh.plusDigits(39);

    assertThat(fresh.noise()).isEqualTo(13_333);
    assertThat(format.canStore(term.repeated(100), fresh)).isTrue();
    assertThat(format.canStore(term.repeated(101), fresh)).isFalse();
  }

  /** The terms leave their noise in the cell. There are 17 or more, against the mask alone. */
  @ParameterizedTest
  @FieldSource("CACHING")
  void should_store_the_encoders_own_result_from_either_key(String name) {
    Keyring keyring = Keyring.generate();
    ColumnSpec spec = Cells.column("ckks", name).build();
    ColumnSpec direct = Cells.column("ckks", "direct").build();
    try (CellEngine engine = CellEngine.create(keyring);
        CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(spec)))) {
      for (CellEngine source : List.of(engine, writer)) {
        double maskVariance = source == engine ? 10.5 : 10.5 * (1 + 2 * 2048 * 2 / 3.0);

        assertThat(noiseVariance(keyring, source.column(direct))).isLessThan(3 * maskVariance);
        assertThat(noiseVariance(keyring, source.column(spec))).isGreaterThan(3 * maskVariance);
      }
    }
  }

  /**
   * Under a public key the long value is past the bound with some of these, and is stored alone.
   */
  @ParameterizedTest
  @CsvSource({
    "ckks,rache,2", "ckks,fsenc,10", "ckks,fsenc,2", "ckks,rache,256",
    "bgv,rache,2", "bgv,fsenc,10", "bgv,fsenc,2", "bgv,rache,256"
  })
  void should_keep_the_largest_sum_exact_however_noisy_the_encoder(
      String scheme, String name, String radix) {
    ColumnSpec spec =
        Cells.column(scheme, name).options(Map.of("radix", radix, "ring-length", "0")).build();
    for (int cellFormat = 1; cellFormat <= 2; cellFormat++) {
      try (CellEngine engine = CellEngine.create(Cells.keyring(cellFormat));
          CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(spec)))) {
        ColumnCipher reader = engine.column(spec);
        int most = Cells.folding(reader).maxCells();
        for (int bits : new int[] {63, 100, 128}) {
          BigInteger value = BigInteger.ONE.subtract(BigInteger.ONE.shiftLeft(bits));
          for (ColumnCipher source : List.of(reader, writer.column(spec))) {
            assertThat(Cells.repeat(reader, Cells.seal(source, value), most).integer())
                .isEqualTo(value.multiply(BigInteger.valueOf(most)));
          }
        }
      }
    }
  }

  private static double noiseVariance(Keyring keyring, ColumnCipher source) {
    LatticeFormat format = LatticeFormat.CKKS;
    byte[] seed =
        keyring.version(1).orElseThrow().deriveSecret("scheme", new byte[] {(byte) format.kind()});
    long[] residues = Cells.residues(format.lanes(), Cells.seal(source, Long.MAX_VALUE));
    try (LatticeScheme scheme = LatticeScheme.withSecretKey(format.parameters(), seed)) {
      return Arrays.stream(scheme.engine().decrypt(residues, 1), 0, format.lanes().kept)
          .map(coefficient -> Math.IEEEremainder(coefficient, 0x1p36))
          .map(noise -> noise * noise)
          .average()
          .orElseThrow();
    }
  }
}
