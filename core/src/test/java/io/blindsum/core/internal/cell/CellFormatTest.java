package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import io.blindsum.core.Option;
import io.blindsum.core.cell.ColumnSpec;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellFormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rot13|direct|radix|2|unknown scheme 'rot13'",
        "paillier|insecure-rache|radix|2|unknown encoder 'insecure-rache'",
        "paillier|direct|radix|2|option radix does not apply",
        "symmetria|rache|modulus-bits|2048|option modulus-bits does not apply",
        "paillier|rache|radix|1|from 2 to 256",
        "paillier|direct|modulus-bits|1024|3072 or 2048",
        "paillier|direct|memory-budget|lots|a size such as 64MB",
        "paillier|direct|memory-budget|10kB|a size such as 64MB",
        "paillier|direct|short-exponent|maybe|true or false"
      })
  void should_name_the_column_and_the_fault(
      String scheme, String encoder, String key, String value, String fault) {
    assertThatThrownBy(() -> CellFormat.of(Cells.summable(scheme, encoder, Map.of(key, value))))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContainingAll(Cells.CONTEXT, fault);
  }

  @Test
  void should_refuse_impossible_combinations() {
    Supplier<ColumnSpec.Builder> column = () -> ColumnSpec.builder("a.b.c", "int");
    assertThatThrownBy(
            () ->
                CellFormat.of(column.get().summable("symmetria", "direct", 0).equality(1).build()))
        .hasMessageContaining("equality");
    assertThatThrownBy(
            () -> CellFormat.of(column.get().summable("symmetria", "direct", 256).build()))
        .hasMessageContaining("scale");
    assertThatThrownBy(
            () -> CellFormat.of(column.get().summable("paillier", "direct", 0).vector(3).build()))
        .hasMessageContaining("vectors");
    assertThatThrownBy(() -> CellFormat.of(column.get().options(Map.of("radix", "2")).build()))
        .hasMessageContaining("not summable");
  }

  @ParameterizedTest
  @CsvSource({"5000, 5000", "64MB, 64000000", "64 MiB, 67108864", "2k, 2048", "7B, 7"})
  void should_read_sizes_as_hocon_does(String text, long bytes) {
    assertThat(Option.size("size", 1, 1, 1L << 40).read(Map.of("size", text))).isEqualTo(bytes);
  }
}
