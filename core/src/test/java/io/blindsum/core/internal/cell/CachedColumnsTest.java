package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachedColumnsTest {
  private static final int SUMMAND_LENGTH = 512;

  private final Keyring keyring = Keyring.generate();

  @TempDir Path folder;

  @Test
  void should_sum_exactly_and_never_repeat_a_summand_under_every_encoder() {
    List<ColumnSpec> columns =
        Stream.of("direct", "rache", "incremental-rache", "asenc", "fsenc")
            .map(CachedColumnsTest::column)
            .toList();
    CacheFile file = build(keyring, columns);
    List<BigInteger> summands = new ArrayList<>();

    for (int session = 0; session < 2; session++) {
      try (CellEngine engine = CellEngine.create(keyring)) {
        assertThat(file.load(CachePlan.of(engine, columns))).isTrue();
        for (ColumnSpec column : columns) {
          ColumnCipher cipher = engine.column(column);
          for (long value : new long[] {0, 1, 1, -7, 1499, Long.MAX_VALUE, Long.MIN_VALUE}) {
            ByteBuffer cell = Cells.seal(cipher, value);
            assertThat(Cells.sum(cipher, List.of(cell))).isEqualTo(value);
            summands.add(Cells.number(cell, SUMMAND_LENGTH, SUMMAND_LENGTH));
          }
        }
      }
    }

    assertThat(summands).doesNotHaveDuplicates();
  }

  @Test
  void should_encode_from_the_loaded_entries() {
    try (CellEngine engine = CellEngine.create(keyring)) {
      ColumnCipher cipher = engine.column(column("fsenc"));
      var entries = cipher.caches().get(1);

      // With Enc(9) in every row, the digit 2 can count as 9 only if the rows are in use.
      entries.load(row -> entries.buildRow(9));

      assertThat(Cells.sum(cipher, List.of(Cells.seal(cipher, 20)))).isEqualTo(90);
    }
  }

  @Test
  void should_serve_a_writer_keyring_whose_policy_has_columns_that_it_cannot_write() {
    ColumnSpec column = column("fsenc");
    List<ColumnSpec> policy = List.of(column, Cells.summable("symmetria"), Cells.sealed());
    try (CellEngine reader = CellEngine.create(keyring);
        CellEngine writer = CellEngine.create(reader.writerKeyring(List.of(column)))) {
      assertThat(build(writer.keyring(), policy).load(CachePlan.of(writer, policy))).isTrue();

      ByteBuffer cell = Cells.seal(writer.column(column), -42);

      assertThat(Cells.sum(reader.column(column), List.of(cell))).isEqualTo(-42);
    }
  }

  @Test
  void should_refuse_the_cache_of_a_writer_whose_version_has_the_same_number_and_another_key() {
    ColumnSpec column = column("fsenc");
    List<ColumnSpec> policy = List.of(column);
    // As when a keyring is restored from a backup and rotated again.
    try (CellEngine lost = CellEngine.create(keyring.rotate().activate());
        CellEngine reader = CellEngine.create(keyring.rotate().activate());
        CellEngine writer = CellEngine.create(reader.writerKeyring(policy))) {
      CacheFile file = build(lost.writerKeyring(policy), policy);

      assertThatThrownBy(() -> file.load(CachePlan.of(writer, policy)))
          .hasMessageContaining("another key");

      ByteBuffer cell = Cells.seal(writer.column(column), -42);
      assertThat(Cells.sum(reader.column(column), List.of(cell))).isEqualTo(-42);
    }
  }

  private CacheFile build(Keyring keys, List<ColumnSpec> columns) {
    CacheFile file = new CacheFile(folder.resolve("test.cache"));
    try (CellEngine engine = CellEngine.create(keys)) {
      CachePlan plan = CachePlan.of(engine, columns);
      file.write(plan, plan::buildShare);
    }
    return file;
  }

  private static ColumnSpec column(String encoder) {
    return Cells.summable(
        "paillier",
        encoder,
        Map.of("modulus-bits", "2048", "short-exponent", "true", "memory-budget", "2MB"));
  }
}
