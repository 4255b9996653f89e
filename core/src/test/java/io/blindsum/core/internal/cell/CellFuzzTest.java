package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import io.blindsum.core.Mutations;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellFuzzTest {
  @Test
  void should_refuse_every_mutated_cell_with_our_own_exception() {
    ColumnSpec paillier =
        Cells.summable("paillier", "direct", Map.of("ring-length", "0", "modulus-bits", "2048"));
    try (CellEngine full = CellEngine.create(Keyring.generate());
        CellEngine writer = CellEngine.create(full.writerKeyring(List.of(Cells.sealed())))) {
      List<ByteBuffer> cells =
          new ArrayList<>(List.of(Cells.seal(writer.column(Cells.sealed()), 5)));
      for (ColumnSpec spec :
          List.of(Cells.sealed(), Cells.equality(), Cells.summable("symmetria"), paillier)) {
        cells.add(Cells.seal(full.column(spec), 5));
      }
      Random random = new Random(8);
      for (int round = 0; round < 30_000; round++) {
        byte[] cell = cells.get(round % cells.size()).array();
        ColumnCipher cipher =
            full.column(cell[9] == CellHeader.EQUALITY ? Cells.equality() : Cells.sealed());
        byte[] mutated = Mutations.of(cell, random);
        if (round % 7 == 0 && mutated.length >= CellHeader.LENGTH) {
          // A well-formed header of another kind gets past the first checks.
          CellHeader real = cipher.currentHeader();
          ByteBuffer.wrap(mutated)
              .put(
                  new CellHeader(
                          CellHeader.ROW_BOUND,
                          1,
                          real.keyringId(),
                          random.nextInt(7),
                          random.nextInt(99))
                      .toBytes());
        }
        assertThat(Mutations.isAccepted(() -> cipher.open(ByteBuffer.wrap(mutated), Cells.ROW)))
            .isEqualTo(Arrays.equals(mutated, cell));
      }
    }
  }
}
