package io.blindsum.core.internal.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.keys.FirstRelease;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RowBindingTest {
  private static final ByteBuffer VALUE = ByteBuffer.allocate(8).putLong(0, 5200);
  private static final RowKey OWN = key("ab", "c");
  private static final ColumnSpec PAILLIER =
      Cells.summable("paillier", "direct", Map.of("ring-length", "0", "modulus-bits", "2048"));

  private final Keyring first = FirstRelease.keyring();
  private final Keyring upgraded = first.rotate().activate();

  private static RowKey key(String... columns) {
    return RowKey.of(Stream.of(columns).map(UTF_8::encode).toArray(ByteBuffer[]::new));
  }

  private static ByteBuffer seal(Keyring keyring, ColumnSpec spec, RowKey row) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      return engine.column(spec).seal(VALUE, Summand.of(5200), row);
    }
  }

  private static ByteBuffer open(Keyring keyring, ColumnSpec spec, ByteBuffer cell, RowKey row) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      return engine.column(spec).open(cell, row);
    }
  }

  private static Keyring writerOf(Keyring keyring, ColumnSpec spec) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      return engine.writerKeyring(List.of(spec));
    }
  }

  static Stream<Arguments> authors() {
    return Stream.of(
        Arguments.of(Cells.sealed(), false),
        Arguments.of(Cells.sealed(), true),
        Arguments.of(Cells.summable("symmetria"), false),
        Arguments.of(PAILLIER, false),
        Arguments.of(PAILLIER, true));
  }

  @ParameterizedTest
  @MethodSource("authors")
  void should_open_a_cell_in_its_own_row_alone(ColumnSpec spec, boolean byWriter) {
    ByteBuffer cell = seal(byWriter ? writerOf(upgraded, spec) : upgraded, spec, OWN);

    assertThat(CellHeader.of(cell).format()).isEqualTo(2);
    assertThat(open(upgraded, spec, cell, OWN)).isEqualTo(VALUE);
    for (RowKey other :
        List.of(
            key("ab", "d"),
            key("a", "bc"),
            key("abc"),
            key("ab"),
            key("c", "ab"),
            key("ab", "c", ""))) {
      assertThatThrownBy(() -> open(upgraded, spec, cell, other))
          .hasMessageContaining("another row");
    }
  }

  @ParameterizedTest
  @MethodSource("authors")
  void should_keep_a_version_of_the_first_release_on_format_1(ColumnSpec spec, boolean byWriter) {
    ByteBuffer cell = seal(byWriter ? writerOf(first, spec) : first, spec, OWN);

    assertThat(CellHeader.of(cell).format()).isEqualTo(1);
    assertThat(open(upgraded, spec, cell, RowKey.NONE)).isEqualTo(VALUE);
    assertThat(open(upgraded, spec, cell, OWN)).isEqualTo(VALUE);
  }

  @Test
  void should_neither_seal_nor_open_without_a_row() {
    ByteBuffer cell = seal(upgraded, Cells.sealed(), OWN);

    assertThatThrownBy(() -> seal(upgraded, Cells.sealed(), RowKey.NONE))
        .hasMessageContaining("key is missing");
    assertThatThrownBy(() -> open(upgraded, Cells.sealed(), cell, RowKey.NONE))
        .hasMessageContaining("key is missing");
  }

  @Test
  void should_refuse_a_format_that_is_not_the_key_versions() {
    for (Keyring author : List.of(first, upgraded)) {
      // Flips the format between 1 and 2, and keeps the header's parity.
      ByteBuffer cell =
          Cells.flipped(Cells.flipped(seal(author, Cells.sealed(), OWN), 0, 3), 11, 3);

      assertThatThrownBy(() -> open(upgraded, Cells.sealed(), cell, OWN))
          .hasMessageContaining("no such cells of format");
    }
  }

  @Test
  void should_write_equality_cells_in_format_1_under_every_version() {
    Keyring fresh = Keyring.generate();
    ByteBuffer cell = seal(fresh, Cells.equality(), OWN);

    assertThat(CellHeader.of(cell).format()).isEqualTo(1);
    assertThat(seal(fresh, Cells.equality(), RowKey.NONE)).isEqualTo(cell);
  }

  @Test
  void should_refuse_an_equality_cell_in_a_column_that_has_no_equality() {
    ByteBuffer unbound = seal(upgraded, Cells.equality(), OWN);

    assertThatThrownBy(() -> open(upgraded, Cells.sealed(), unbound, OWN))
        .hasMessageContaining("has no equality");
  }

  @Test
  void should_open_and_sum_only_equality_cells_under_a_narrowed_version() {
    Keyring narrowed = upgraded.narrow(1);
    ByteBuffer equality = seal(first, Cells.equality(), OWN);
    ColumnSpec summable = Cells.summable("symmetria");
    ByteBuffer old = seal(first, summable, OWN);
    PartialSum sum = PartialSum.withPublicKeys(narrowed);
    sum.add(old);

    assertThat(seal(narrowed, Cells.equality(), OWN)).isEqualTo(equality);
    assertThat(open(narrowed, Cells.equality(), equality, OWN)).isEqualTo(VALUE);
    assertThat(sum.decrypt(upgraded, summable)).isEqualTo("5200");
    assertThatThrownBy(() -> open(narrowed, summable, old, OWN)).hasMessageContaining("retired");
    assertThatThrownBy(() -> sum.decrypt(narrowed, summable)).hasMessageContaining("retired");
  }
}
