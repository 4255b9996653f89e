package io.blindsum.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An equality cell depends on its padding, so a changed length would make look-ups miss. */
class FrozenPaddingTest {
  private static final CqlIdentifier NAME = CqlIdentifier.fromInternal("x");
  private static final int HEADER_AND_TAG = 28;

  @ParameterizedTest
  @CsvSource({
    "boolean, 1, 2",
    "tinyint, 1, 2",
    "smallint, 2, 3",
    "int, 4, 5",
    "date, 4, 5",
    "bigint, 8, 9",
    "time, 8, 9",
    "timestamp, 8, 9",
    "uuid, 16, 17",
    "timeuuid, 16, 17",
    "inet, 4, 17",
    "varint, 1, 32",
    "ascii, 0, 32",
    "text, 31, 32",
    "text, 32, 64",
    "blob, 511, 512",
    "blob, 512, 576",
    "blob, 5000, 5120"
  })
  void should_pad_equality_cells_as_the_format_says(String type, int length, int padded) {
    ColumnSpec spec = ColumnPolicy.builder(type).withEquality(true).build().spec(NAME, NAME, NAME);

    assertThat(CellFormat.of(spec).cellSize(length)).isEqualTo(HEADER_AND_TAG + padded);
  }
}
