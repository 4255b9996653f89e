package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.SharedResources.Lease;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.RowCache;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SummandWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which engines share a key's tables, and which must not. */
class SharedKeysTest {
  private static final ColumnSpec COLUMN = paillier("2MB");

  private final Keyring keyring = Keyring.generate();
  private final List<CellEngine> engines = new ArrayList<>();

  @AfterEach
  void closeEngines() {
    engines.forEach(CellEngine::close);
  }

  @Test
  void should_share_a_version_that_two_different_keyrings_hold() {
    assertThat(table(keyring.rotate())).isSameAs(table(keyring));
  }

  @Test
  void should_keep_apart_versions_of_the_same_id_and_number_with_other_keys() {
    Keyring lost = keyring.rotate().activate();
    Keyring restored = keyring.rotate().activate();

    assertThat(List.of(table(lost), table(restored), table(writer(lost)), table(writer(restored))))
        .doesNotHaveDuplicates();
  }

  @Test
  void should_keep_apart_tables_of_other_settings() {
    assertThat(open(keyring).column(paillier("3MB")).caches().get(0)).isNotSameAs(table(keyring));
  }

  @Test
  void should_give_a_writer_keyring_nothing_of_a_full_one_that_is_open() {
    ColumnCipher full = open(keyring).column(COLUMN);
    ByteBuffer cell = Cells.seal(full, 40);
    CellEngine engine = open(writer(keyring));
    ColumnCipher writer = engine.column(COLUMN);

    assertThat(writer.caches().get(0)).isNotSameAs(table(keyring)).isSameAs(table(writer(keyring)));
    assertThat(writer.caches().get(0).name()).contains("public");
    assertThatThrownBy(() -> writer.open(cell, Cells.ROW)).hasMessageContaining("cannot read");
    assertThatThrownBy(() -> Cells.sum(writer, List.of(cell))).hasMessageContaining("cannot read");
    assertThat(Cells.sum(full, List.of(cell, Cells.seal(writer, 2)))).isEqualTo(42);
  }

  @Test
  void should_not_let_a_writer_keyring_write_what_only_another_was_exported_for() {
    ColumnSpec other =
        ColumnSpec.builder("shop.orders.tax", "bigint")
            .summable("paillier", "direct", 0)
            .options(COLUMN.options())
            .build();
    CellEngine full = open(keyring);
    Cells.seal(open(full.writerKeyring(List.of(COLUMN))).column(COLUMN), 1);
    ColumnCipher ofOtherColumn = open(full.writerKeyring(List.of(other))).column(COLUMN);
    ColumnCipher ofNoScheme = open(full.writerKeyring(List.of(Cells.sealed()))).column(COLUMN);

    assertThatThrownBy(() -> Cells.seal(ofOtherColumn, 1)).hasMessageContaining("not exported");
    assertThatThrownBy(() -> Cells.seal(ofNoScheme, 1)).hasMessageContaining("no public key");
  }

  @Test
  void should_load_a_table_once_and_still_refuse_the_rows_of_another_key() {
    RowCache first = table(keyring);
    first.load(first::buildRow);
    RowCache second = table(keyring);
    AtomicInteger rowsRead = new AtomicInteger();

    second.load(
        row -> {
          rowsRead.incrementAndGet();
          return second.buildRow(row);
        });

    assertThat(second.rowCount()).isGreaterThan(1);
    assertThat(rowsRead).hasValue(1);
    RowCache foreign = table(Keyring.generate());
    assertThatThrownBy(() -> second.load(foreign::buildRow)).hasMessageContaining("another key");
  }

  @Test
  void should_share_an_encoder_only_between_columns_with_equal_settings() {
    try (EngineKeys first = new EngineKeys(keyring, () -> keyring);
        EngineKeys second = new EngineKeys(keyring, () -> keyring);
        Lease<SummandWriter> binary = first.summandWriter(rache("2"));
        Lease<SummandWriter> same = second.summandWriter(rache("2"));
        Lease<SummandWriter> decimal = second.summandWriter(rache("10"))) {
      assertThat(same.resource()).isSameAs(binary.resource()).isNotSameAs(decimal.resource());
    }
  }

  private SchemeColumn rache(String radix) {
    ColumnSpec spec = Cells.summable("symmetria", "rache", Map.of("radix", radix));
    return new SchemeColumn(spec, open(keyring).column(spec).currentHeader());
  }

  private Keyring writer(Keyring full) {
    return open(full).writerKeyring(List.of(COLUMN));
  }

  private RowCache table(Keyring keys) {
    return open(keys).column(COLUMN).caches().get(0);
  }

  private CellEngine open(Keyring keys) {
    CellEngine engine = CellEngine.create(keys);
    engines.add(engine);
    return engine;
  }

  private static ColumnSpec paillier(String budget) {
    return Cells.summable(
        "paillier",
        "direct",
        Map.of("modulus-bits", "2048", "short-exponent", "true", "memory-budget", budget));
  }
}
