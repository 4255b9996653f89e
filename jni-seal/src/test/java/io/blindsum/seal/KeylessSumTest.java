package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** A {@link PartialSum} of more lattice cells than one ciphertext may hold. */
class KeylessSumTest {
  /** Its digits are as large as a cell's can be. */
  private static final long VALUE = -5_555_555;

  private final ColumnSpec spec = Cells.column("bgv", "direct").build();
  private final Keyring keyring = Cells.keyring(1).rotate().activate();

  @Test
  void should_add_more_cells_than_one_sum_takes_and_old_ones_beside_them() {
    int count = Lanes.COMPACT.mostCells + 2000;
    ByteBuffer cell = cellUnder(keyring);
    PartialSum sum = new PartialSum();
    sum.add(cellUnder(Cells.keyring(1)));
    for (int i = 0; i < count; i++) {
      sum.add(cell);
    }
    PartialSum copy = PartialSum.fromBytes(sum.toBytes());
    copy.add(cell);

    assertThat(sum.decrypt(keyring, spec)).isEqualTo(BigDecimal.valueOf(VALUE * (count + 1)));
    assertThat(copy.count()).isEqualTo(count + 2);
    assertThat(copy.decrypt(keyring, spec)).isEqualTo(BigDecimal.valueOf(VALUE * (count + 2)));
  }

  @Test
  void should_merge_to_two_million_cells_and_leave_the_other_sum_as_it_is() {
    PartialSum sum = new PartialSum();
    sum.add(cellUnder(keyring));
    PartialSum half = sum;
    for (int doubling = 0; doubling < 21; doubling++) {
      half = sum;
      sum = new PartialSum();
      sum.merge(half);
      sum.merge(half);
    }

    assertThat(sum.decrypt(keyring, spec)).isEqualTo(BigDecimal.valueOf(VALUE << 21));
    assertThat(half.decrypt(keyring, spec)).isEqualTo(BigDecimal.valueOf(VALUE << 20));
  }

  private ByteBuffer cellUnder(Keyring keys) {
    try (CellEngine engine = CellEngine.create(keys)) {
      ColumnCipher cipher = engine.column(spec);
      return ByteBuffer.wrap(Cells.seal(cipher, VALUE));
    }
  }
}
