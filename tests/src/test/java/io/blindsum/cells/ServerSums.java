package io.blindsum.cells;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.IdRuns;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/** Adds up cells of any scheme as the server does, with no key, and has the client decrypt. */
final class ServerSums {
  private ServerSums() {}

  static Summand of(ColumnCipher cipher, List<ByteBuffer> cells) {
    Folding folding = cipher.folding(cipher.header(cells.get(0))).orElseThrow();
    if (folding instanceof Folding.NativeSum lanes) {
      return lanes.decrypt(total(cells, cell -> tail(cell, cell.limit())), cells.size());
    }
    if (folding instanceof Folding.MultiplyModulo paillier) {
      BigInteger product =
          cells.stream()
              .map(cell -> tail(cell, paillier.length()))
              .reduce(
                  BigInteger.ONE, (left, right) -> left.multiply(right).mod(paillier.modulus()));
      return Summand.of(paillier.decrypt(product, cells.size()));
    }
    IdRuns ids = new IdRuns();
    cells.forEach(
        cell -> ids.add(cell.getLong(CellHeader.LENGTH), cell.getLong(CellHeader.LENGTH + 8)));
    BigInteger values = total(cells, cell -> tail(cell, 32).shiftRight(128));
    return Summand.of(
        ((Folding.AddWithIds) folding)
            .decrypt(values, total(cells, cell -> tail(cell, 16)), ids, cells.size()));
  }

  static BigInteger tail(ByteBuffer cell, int length) {
    byte[] bytes = new byte[length];
    cell.get(cell.limit() - length, bytes);
    return new BigInteger(1, bytes);
  }

  private static BigInteger total(List<ByteBuffer> cells, Function<ByteBuffer, BigInteger> part) {
    return cells.stream().map(part).reduce(BigInteger.ZERO, BigInteger::add);
  }
}
