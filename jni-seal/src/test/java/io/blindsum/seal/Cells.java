package io.blindsum.seal;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes lattice cells, and adds them up as Cassandra does. */
final class Cells {
  static final RowKey ROW = RowKey.of(ByteBuffer.wrap(new byte[] {0, 0, 0, 1}));

  static final Path FROZEN = Path.of("src/test/resources/frozen");

  static final KeyWrapper UNPROTECTED =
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

  private Cells() {}

  /** A keyring whose one version has this cell format. */
  static Keyring keyring(int cellFormat) {
    return cellFormat == 1 ? frozenKeyring("test.keyring") : Keyring.generate();
  }

  static Keyring frozenKeyring(String name) {
    return KeyringFile.open(FROZEN.resolve(name), UNPROTECTED);
  }

  static ColumnSpec vectorColumn(String scheme, int dimension) {
    return ColumnSpec.builder("shop.items.embedding", "vector<float, " + dimension + ">")
        .summable(scheme, "direct", 0)
        .vector(dimension)
        .build();
  }

  static long[] residues(Lanes lanes, byte[] cell) {
    return lanes.unpack(cell, cell.length - lanes.length(), new long[lanes.residueCount()]);
  }

  static ColumnSpec.Builder column(String scheme, String encoder) {
    return ColumnSpec.builder("shop.orders.total", "varint")
        .summable(scheme, encoder, 0)
        .options(Map.of("ring-length", "2"));
  }

  static byte[] seal(ColumnCipher cipher, long value) {
    return seal(cipher, BigInteger.valueOf(value));
  }

  static byte[] seal(ColumnCipher cipher, BigInteger value) {
    return cipher.seal(ByteBuffer.wrap(value.toByteArray()), Summand.of(value), ROW).array();
  }

  static BigInteger serverSum(List<byte[]> cells) {
    return cells.stream()
        .filter(cell -> cell.length > 0)
        .map(BigInteger::new)
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  static Folding.NativeSum folding(ColumnCipher cipher) {
    return (Folding.NativeSum) cipher.folding(cipher.currentHeader()).orElseThrow();
  }

  static Summand sum(ColumnCipher cipher, List<byte[]> cells) {
    return folding(cipher).decrypt(serverSum(cells), cells.size());
  }

  /** Decrypts the sum in which one cell is counted many times. */
  static Summand repeat(ColumnCipher cipher, byte[] cell, int count) {
    return folding(cipher).decrypt(new BigInteger(cell).multiply(BigInteger.valueOf(count)), count);
  }
}
