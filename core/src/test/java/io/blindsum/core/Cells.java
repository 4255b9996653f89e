package io.blindsum.core;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.IdRuns;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seals, opens and adds up cells as an application and a server would. */
public final class Cells {
  public static final String CONTEXT = "shop.orders.total";

  public static final RowKey ROW = RowKey.of(ByteBuffer.wrap(new byte[] {0, 0, 0, 1}));

  private Cells() {}

  public static ColumnSpec sealed() {
    return ColumnSpec.builder(CONTEXT, "bigint").fixedLength(8).build();
  }

  public static ColumnSpec equality() {
    return ColumnSpec.builder(CONTEXT, "bigint").fixedLength(8).equality(1).build();
  }

  public static ColumnSpec summable(String scheme, String encoder, Map<String, String> options) {
    return ColumnSpec.builder(CONTEXT, "bigint")
        .fixedLength(8)
        .summable(scheme, encoder, 0)
        .options(options)
        .build();
  }

  public static ColumnSpec summable(String scheme) {
    return summable(scheme, "direct", Map.of());
  }

  public static ByteBuffer seal(ColumnCipher cipher, long value) {
    return cipher.seal(ByteBuffer.allocate(8).putLong(0, value), Summand.of(value), ROW);
  }

  /** The unsigned number that starts {@code fromEnd} bytes before the cell's end. */
  public static BigInteger number(ByteBuffer cell, int fromEnd, int length) {
    return new BigInteger(1, bytes(cell), cell.limit() - fromEnd, length);
  }

  /** Folds cells that share a header, with no key, and has the client decrypt the result. */
  public static BigInteger sum(ColumnCipher cipher, List<ByteBuffer> cells) {
    Folding folding = cipher.folding(cipher.header(cells.get(0))).orElseThrow();
    if (folding instanceof Folding.MultiplyModulo paillier) {
      BigInteger product = BigInteger.ONE;
      for (ByteBuffer cell : cells) {
        product =
            product
                .multiply(number(cell, paillier.length(), paillier.length()))
                .mod(paillier.modulus());
      }
      return paillier.decrypt(product, cells.size());
    }
    BigInteger value = BigInteger.ZERO;
    BigInteger tag = BigInteger.ZERO;
    IdRuns ids = new IdRuns();
    for (ByteBuffer cell : cells) {
      value = value.add(number(cell, 32, 16));
      tag = tag.add(number(cell, 16, 16));
      ids.add(cell.getLong(CellHeader.LENGTH), cell.getLong(CellHeader.LENGTH + 8));
    }
    return ((Folding.AddWithIds) folding).decrypt(value, tag, ids, cells.size());
  }

  public static byte[] bytes(ByteBuffer cell) {
    byte[] bytes = new byte[cell.limit()];
    cell.get(0, bytes);
    return bytes;
  }

  public static ByteBuffer flipped(ByteBuffer cell, int index, int bits) {
    byte[] bytes = bytes(cell);
    bytes[index] ^= (byte) bits;
    return ByteBuffer.wrap(bytes);
  }

  public static byte[] seed(int number) {
    byte[] seed = new byte[32];
    new Random(number).nextBytes(seed);
    return seed;
  }
}
