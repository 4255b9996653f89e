package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.cells.Encrypter;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.HeaderSum;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.internal.cell.Schemes;
import io.blindsum.core.scheme.SummandFormat;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** Makes whole cells as the product stores them, with mask and sealed copy. Thread-safe. */
record CellMaker(ColumnCipher writer, ColumnCipher reader) implements Encrypter<ByteBuffer> {

  /** A key of the usual size: one {@code bigint}. */
  private static final RowKey ROW = RowKey.of(ByteBuffer.allocate(Long.BYTES));

  @Override
  public ByteBuffer encrypt(long value) {
    return writer.seal(ByteBuffer.allocate(Long.BYTES).putLong(0, value), Summand.of(value), ROW);
  }

  public long open(ByteBuffer cell) {
    return reader.open(cell, ROW).getLong();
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

  /** Adds the cells as the server would, and decrypts the sum. */
  public BigInteger foldAndDecrypt(List<ByteBuffer> cells) {
    CellHeader header = reader.header(cells.get(0));
    Folding folding = reader.folding(header).orElseThrow();
    SummandFormat format = Schemes.format(header.kind());
    HeaderSum sum =
        new HeaderSum(
            format.operation(),
            folding instanceof Folding.MultiplyModulo product
                ? product.modulus()
                : BigInteger.ZERO);
    cells.forEach(cell -> sum.add(cell, format));
    return sum.decrypt(folding).integer();
  }

  /** The bytes of the mask table, if the scheme has one. */
  public long tableBytes() {
    return writer.caches().stream()
        .limit(1)
        .mapToLong(cache -> (long) cache.rowCount() * cache.rowLength())
        .sum();
  }
}
