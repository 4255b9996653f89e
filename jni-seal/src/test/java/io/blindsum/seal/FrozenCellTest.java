package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyringFile;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells that the first release stored. If this test fails, mend the code: never the files. */
class FrozenCellTest {
  private static final Path FROZEN = Path.of("src/test/resources/frozen");
  private static final BigInteger VALUE = new BigInteger("-1234567890123456789012");

  private static final KeyWrapper UNPROTECTED =
      new KeyWrapper() {
        @Override
        public byte[] wrap(byte[] key) {
          return key.clone();
        }

        @Override
        public byte[] unwrap(byte[] wrapped) {
          return wrapped.clone();
        }
      };

  @ParameterizedTest
  @ValueSource(strings = {"ckks", "bgv"})
  void should_open_an_old_cell_and_add_it_to_a_new_one(String scheme) throws Exception {
    byte[] old = Files.readAllBytes(FROZEN.resolve(scheme + ".cell"));
    try (CellEngine engine =
        CellEngine.create(KeyringFile.open(FROZEN.resolve("test.keyring"), UNPROTECTED))) {
      ColumnCipher cipher = engine.column(Cells.column(scheme, "direct").build());

      assertThat(cipher.open(ByteBuffer.wrap(old), Cells.ROW))
          .isEqualTo(ByteBuffer.wrap(VALUE.toByteArray()));
      assertThat(Cells.sum(cipher, List.of(old, Cells.seal(cipher, 10))).integer())
          .isEqualTo(VALUE.add(BigInteger.TEN));
    }
  }
}
