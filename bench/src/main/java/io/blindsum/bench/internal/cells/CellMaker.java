package io.blindsum.bench.internal.cells;

import io.blindsum.bench.cells.Encrypter;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.IdRuns;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** Makes whole cells as the product stores them, with mask and sealed copy. Thread-safe. */
public final class CellMaker implements Encrypter<ByteBuffer> {
  private final ColumnCipher writer;
  private final ColumnCipher reader;

  CellMaker(ColumnCipher writer, ColumnCipher reader) {
    this.writer = writer;
    this.reader = reader;
  }

  @Override
  public ByteBuffer encrypt(long value) {
    return writer.seal(ByteBuffer.allocate(Long.BYTES).putLong(0, value), Summand.of(value));
  }

  public long open(ByteBuffer cell) {
    return reader.open(cell).getLong();
  }

  /** Adds the cells up both as a server and as a client does, and throws if the two differ. */
  @Override
  public BigInteger total(List<ByteBuffer> cells) {
    BigInteger opened = BigInteger.valueOf(cells.stream().mapToLong(this::open).sum());
    if (!foldAndDecrypt(cells).equals(opened)) {
      throw new BlindsumException(
          "The summands of " + reader.spec() + " do not match their cells.");
    }
    return opened;
  }

  /** Adds up the summands as a server does, and decrypts the sum. */
  public BigInteger foldAndDecrypt(List<ByteBuffer> cells) {
    Folding folding = reader.folding(reader.header(cells.get(0))).orElseThrow();
    if (folding instanceof Folding.AddWithIds symmetria) {
      return addWithIds(symmetria, cells);
    } else if (folding instanceof Folding.MultiplyModulo paillier) {
      BigInteger product = BigInteger.ONE;
      for (ByteBuffer cell : cells) {
        BigInteger summand = fromEnd(cell, paillier.length(), paillier.length());
        product = product.multiply(summand).mod(paillier.modulus());
      }
      return paillier.decrypt(product, cells.size());
    }
    BigInteger sum =
        cells.stream()
            .map(cell -> new BigInteger(bytes(cell, 0, cell.limit())))
            .reduce(BigInteger::add)
            .orElseThrow();
    return ((Folding.NativeSum) folding).decrypt(sum, cells.size()).integer();
  }

  /** The bytes of the mask table, if the scheme has one. */
  public long tableBytes() {
    return writer.caches().stream()
        .limit(1)
        .mapToLong(cache -> (long) cache.rowCount() * cache.rowLength())
        .sum();
  }

  private static BigInteger addWithIds(Folding.AddWithIds folding, List<ByteBuffer> cells) {
    int half = Folding.AddWithIds.LENGTH / 2;
    BigInteger values = BigInteger.ZERO;
    BigInteger tags = BigInteger.ZERO;
    IdRuns ids = new IdRuns();
    for (ByteBuffer cell : cells) {
      values = values.add(fromEnd(cell, 2 * half, half));
      tags = tags.add(fromEnd(cell, half, half));
      ids.add(cell.getLong(CellHeader.LENGTH), cell.getLong(CellHeader.LENGTH + Long.BYTES));
    }
    return folding.decrypt(values, tags, ids, cells.size());
  }

  private static BigInteger fromEnd(ByteBuffer cell, int distance, int length) {
    return new BigInteger(1, bytes(cell, cell.limit() - distance, length));
  }

  private static byte[] bytes(ByteBuffer cell, int from, int length) {
    byte[] bytes = new byte[length];
    cell.get(from, bytes);
    return bytes;
  }
}
