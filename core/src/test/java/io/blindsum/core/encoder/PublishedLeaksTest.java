package io.blindsum.core.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.encoder.insecure.InsecureASEnc;
import io.blindsum.core.encoder.insecure.InsecureEncryptor;
import io.blindsum.core.encoder.insecure.InsecureIncrementalRache;
import io.blindsum.core.encoder.insecure.InsecureRache;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.symmetria.Symmetria;
import io.blindsum.core.symmetria.SymmetriaCiphertext;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each attack uses only what a server would hold. It works as published, and fails on cells. */
class PublishedLeaksTest {
  private static final int ROWS = 20_000;
  private static final int BITS = 6;

  private final Symmetria scheme = Symmetria.fromSeed(Cells.seed(1));
  private final List<Long> values = new Random(1).longs(ROWS, 1, 51).boxed().toList();

  private List<SymmetriaCiphertext> published(InsecureEncryptor<SymmetriaCiphertext> encryptor) {
    return values.stream().map(value -> encryptor.encrypt(BigInteger.valueOf(value))).toList();
  }

  private List<ByteBuffer> stored(String encoder) {
    try (CellEngine engine = CellEngine.create(Keyring.generate())) {
      ColumnCipher cipher = engine.column(Cells.summable("symmetria", encoder, Map.of()));
      return values.stream().map(value -> Cells.seal(cipher, value)).toList();
    }
  }

  private long distinct(InsecureEncryptor<SymmetriaCiphertext> encryptor) {
    return published(encryptor).stream().map(SymmetriaCiphertext::value).distinct().count();
  }

  @Test
  void should_repeat_ciphertexts_as_published() {
    assertThat(distinct(new InsecureRache<>(scheme, 2, BITS))).isLessThanOrEqualTo(50L << BITS);
    // Some 50 repeats are expected, so none at all has odds far below 1e-9.
    assertThat(distinct(new InsecureASEnc<>(scheme, 2, BITS))).isLessThan(ROWS);
    InsecureIncrementalRache<SymmetriaCiphertext> incremental =
        new InsecureIncrementalRache<>(scheme, 8, PivotPlacement.EVEN, false);
    incremental.encrypt(BigInteger.valueOf(50));
    assertThat(distinct(incremental)).isEqualTo(50);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rache", "incremental-rache", "asenc", "fsenc"})
  void should_repeat_no_stored_summand(String encoder) {
    assertThat(stored(encoder).stream().map(cell -> Cells.number(cell, 32, 16)).distinct().count())
        .isEqualTo(ROWS);
  }

  @Test
  void should_give_every_value_away_in_the_id_list_as_published() {
    List<Map<BigInteger, BigInteger>> lists = new ArrayList<>();
    // Builds the cache on one thread, in order, as the paper does.
    InsecureRache<SymmetriaCiphertext> rache = new InsecureRache<>(scheme, 2, 0);
    IntStream.range(0, BITS).forEach(j -> rache.encrypt(BigInteger.ONE.shiftLeft(j)));
    published(rache).forEach(ciphertext -> lists.add(ciphertext.ids()));
    assertThat(readIdLists(lists)).isEqualTo(values);
  }

  @Test
  void should_give_nothing_away_in_stored_ids() {
    List<Map<BigInteger, BigInteger>> lists =
        stored("rache").stream()
            .map(
                cell ->
                    Map.of(
                        new BigInteger(
                            1, Cells.bytes(cell), CellHeader.LENGTH, CellHeader.ID_LENGTH),
                        BigInteger.ONE))
            .toList();
    List<Long> guesses = readIdLists(lists);
    assertThat(
            IntStream.range(0, ROWS)
                .filter(row -> guesses.get(row).equals(values.get(row)))
                .count())
        .isLessThanOrEqualTo(BITS);
    assertThat(new HashSet<>(lists)).hasSize(ROWS);
  }

  /** The lowest id is Enc(0)'s and the next are those of 1, 2, 4 and so on: weigh them and add. */
  private static List<Long> readIdLists(List<Map<BigInteger, BigInteger>> lists) {
    List<BigInteger> cache =
        lists.stream()
            .flatMap(ids -> ids.keySet().stream())
            .distinct()
            .sorted()
            .limit(BITS + 1)
            .toList();
    return lists.stream()
        .map(
            ids ->
                IntStream.range(0, BITS)
                    .mapToLong(
                        j -> ids.getOrDefault(cache.get(j + 1), BigInteger.ZERO).longValue() << j)
                    .sum())
        .toList();
  }
}
