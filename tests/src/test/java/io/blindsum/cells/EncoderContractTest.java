package io.blindsum.cells;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What every encoder must do over every scheme. */
class EncoderContractTest {
  private static final RowKey ROW = RowKey.of(ByteBuffer.allocate(4));
  private static final CellEngine ENGINE = CellEngine.create(Keyring.generate());
  private static final List<String> SCHEMES = List.of("symmetria", "paillier", "ckks", "bgv");

  /** Small values come first, so that the later ones lie past the cache. */
  private static final List<BigInteger> VALUES =
      Stream.of(
              "0",
              "1",
              "-1",
              "9",
              "10",
              "-99",
              "255",
              "256",
              "7685212333",
              "9223372036854775807",
              "-9223372036854775808",
              "77371252455336267181195263",
              "-77371252455336267181195263")
          .map(BigInteger::new)
          .toList();

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  static Stream<Arguments> pairs() {
    return SCHEMES.stream()
        .flatMap(
            scheme ->
                Stream.of(
                    Arguments.of(scheme, "direct", Map.of()),
                    Arguments.of(scheme, "rache", Map.of()),
                    Arguments.of(scheme, "rache", Map.of("radix", "10")),
                    Arguments.of(scheme, "incremental-rache", Map.of("pivots", "5")),
                    Arguments.of(
                        scheme,
                        "incremental-rache",
                        Map.of("pivots", "4", "pivot-placement", "quantile", "low-memory", "true")),
                    Arguments.of(scheme, "asenc", Map.of()),
                    Arguments.of(scheme, "asenc", Map.of("radix", "3")),
                    Arguments.of(scheme, "fsenc", Map.of()),
                    Arguments.of(scheme, "fsenc", Map.of("radix", "2"))));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void should_encode_every_value_exactly_and_afresh(
      String scheme, String encoder, Map<String, String> options) throws Exception {
    ColumnSpec spec =
        ColumnSpec.builder("contract.t.v", "varint")
            .summable(scheme, encoder, 0)
            .options(options)
            .build();
    // An engine keeps its columns' caches, which for lattices are large, so those get their own.
    try (CellEngine own = CellEngine.create(ENGINE.keyring())) {
      ColumnCipher cipher = (scheme.equals("paillier") ? ENGINE : own).column(spec);
      List<ByteBuffer> cells = sealOnThreeThreads(cipher);
      for (int i = 0; i < cells.size(); i++) {
        assertThat(new BigInteger(cipher.open(cells.get(i), ROW).array()))
            .isEqualTo(VALUES.get(i % VALUES.size()));
      }
      for (int i = 0; i < VALUES.size(); i++) {
        List<ByteBuffer> copies =
            List.of(cells.get(i), cells.get(i + VALUES.size()), cells.get(i + 2 * VALUES.size()));
        assertThat(ServerSums.of(cipher, copies).integer())
            .isEqualTo(VALUES.get(i).multiply(BigInteger.valueOf(3)));
      }
      BigInteger total = VALUES.stream().reduce(BigInteger.ZERO, BigInteger::add);
      assertThat(ServerSums.of(cipher, cells.subList(0, VALUES.size())).integer()).isEqualTo(total);
      int summandPart = scheme.equals("symmetria") ? 32 : 512;
      assertThat(cells.stream().map(cell -> ServerSums.tail(cell, summandPart).shiftRight(128)))
          .doesNotHaveDuplicates();
    }
  }

  private static List<ByteBuffer> sealOnThreeThreads(ColumnCipher cipher) throws Exception {
    Callable<List<ByteBuffer>> task =
        () ->
            VALUES.stream()
                .map(
                    value ->
                        cipher.seal(ByteBuffer.wrap(value.toByteArray()), Summand.of(value), ROW))
                .toList();
    ExecutorService threads = Executors.newFixedThreadPool(3);
    try {
      List<ByteBuffer> cells = new ArrayList<>();
      for (Future<List<ByteBuffer>> result : threads.invokeAll(Collections.nCopies(3, task))) {
        cells.addAll(result.get());
      }
      return cells;
    } finally {
      threads.shutdown();
    }
  }
}
