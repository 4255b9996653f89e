package io.blindsum.core.sum;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.HeaderSum;
import io.blindsum.core.keys.Keyring;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Checks and decrypts the partial sums of one column of numbers. It derives each key once, and
 * holds it until it is closed. Thread-safe, for sums that no other thread uses. Every failure is a
 * {@link BlindsumException} that names the column.
 */
public final class SumDecryptor implements AutoCloseable {
  private final CellEngine engine;
  private final ColumnCipher cipher;
  private final Map<CellHeader, Folding> foldings = new ConcurrentHashMap<>();

  /** Takes a full keyring, or a reader keyring for a column's Symmetria cells. */
  public SumDecryptor(Keyring keyring, ColumnSpec column) {
    if (column.vectorLength() != 0) {
      throw CellFormat.failure(
          column, new BlindsumException("a partial sum gives numbers, not vectors"));
    }
    this.engine = CellEngine.create(keyring);
    this.cipher = engine.column(column);
  }

  /** The total, at the largest scale among the cells. That of no cell is 0. */
  public BigDecimal decrypt(PartialSum sum) {
    BigDecimal total = BigDecimal.ZERO;
    for (Map.Entry<CellHeader, HeaderSum> part : sum.allParts()) {
      if (part.getValue().count() != 0) {
        total = total.add(decrypt(part.getKey(), part.getValue()));
      }
    }
    return total;
  }

  private BigDecimal decrypt(CellHeader header, HeaderSum part) {
    Folding folding = foldings.computeIfAbsent(header, key -> cipher.folding(key).orElseThrow());
    try {
      return new BigDecimal(part.decrypt(folding).integer(), header.scale());
    } catch (BlindsumException e) {
      throw CellFormat.failure(cipher.spec(), e);
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
