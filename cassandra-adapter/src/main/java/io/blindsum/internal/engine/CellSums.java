package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.HeaderSum;
import io.blindsum.internal.engine.UnusableSumException.Remedy;
import io.blindsum.internal.plan.ServerQuery;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decrypts and checks the server's sums of one column. Cassandra's own {@code count} runs in the
 * same pass, and a sum stands only if it accounts for every cell counted.
 */
final class CellSums {
  private record Subtotal(Summand sum, int scale, long count) {}

  private final AdaptiveSumSelectors selectors;
  private final ServerQuery.CellSum at;

  // SUM and AVG of one column share one decryption.
  private @Nullable ByteRow decrypted;
  private List<Subtotal> subtotals = List.of();

  CellSums(AdaptiveSumSelectors selectors, ServerQuery.CellSum at) {
    this.selectors = selectors;
    this.at = at;
  }

  /** Adds a row's sum to a total. Throws {@link UnusableSumException} if it cannot be used. */
  @SuppressWarnings("ReferenceEquality")
  void fold(ByteRow row, Fold fold) {
    if (row != decrypted) {
      subtotals = decrypt(row);
      decrypted = row;
    }
    for (Subtotal part : subtotals) {
      if (part.scale() != 0 && CqlTypes.isInteger(selectors.column.type())) {
        // Only a cell's sealed copy is bound to its type, and the result would lose the fraction.
        throw unusable("some cells are from when it had another type");
      } else if (fold instanceof Fold.VectorTotal vectors) {
        vectors.add(part.sum().vector(), part.count());
      } else {
        ((Fold.Total) fold).add(new BigDecimal(part.sum().integer(), part.scale()), part.count());
      }
    }
  }

  private List<Subtotal> decrypt(ByteRow row) {
    long count = row.getLong(at.count());
    try {
      if (count == 0) {
        return List.of();
      }
      return selectors.current instanceof Folding.NativeSum lattice
          ? List.of(decryptNative(lattice, row, count))
          : decryptFolded(row, count);
    } catch (BlindsumException e) {
      throw unusable(String.valueOf(e.getMessage()));
    }
  }

  private Subtotal decryptNative(Folding.NativeSum lattice, ByteRow row, long count) {
    BigInteger sum = new BigInteger(1, bytes(row, at.lanes()));
    CellHeader header = lattice.header(sum, count);
    if (!(selectors.folding(header).orElse(null) instanceof Folding.NativeSum folding)) {
      throw unusable("the sum is damaged");
    } else if (count > folding.maxCells()) {
      throw new UnusableSumException(Remedy.CUT_OR_CLIENT, "it has too many cells for one sum");
    }
    return new Subtotal(folding.decrypt(sum, count), header.scale(), count);
  }

  private List<Subtotal> decryptFolded(ByteRow row, long count) {
    List<Subtotal> parts = new ArrayList<>();
    if (at.added() != ServerQuery.ABSENT) {
      decryptAdded(AddedCells.read(ByteBuffer.wrap(bytes(row, at.added()))), parts);
    }
    for (Map.Entry<CellHeader, Integer> product : at.products().entrySet()) {
      CellHeader header = product.getKey();
      byte[] state = bytes(row, product.getValue());
      if (state.length > Long.BYTES
          && selectors.folding(header).orElse(null) instanceof Folding.MultiplyModulo folding) {
        long cells = ByteBuffer.wrap(state).getLong();
        BigInteger value = new BigInteger(1, state, Long.BYTES, state.length - Long.BYTES);
        parts.add(new Subtotal(Summand.of(folding.decrypt(value, cells)), header.scale(), cells));
      }
    }
    if (parts.stream().mapToLong(Subtotal::count).sum() == count) {
      return parts;
    } else if (at.added() == ServerQuery.ABSENT) {
      selectors.addAll();
      throw new UnusableSumException(Remedy.REPEAT, "some cells have another header");
    }
    throw unusable("a stored value is too short to be a cell with a summand");
  }

  private void decryptAdded(Map<CellHeader, HeaderSum> added, List<Subtotal> parts) {
    boolean learned = false;
    for (Map.Entry<CellHeader, HeaderSum> entry : added.entrySet()) {
      CellHeader header = entry.getKey();
      HeaderSum cells = entry.getValue();
      Folding folding = selectors.folding(header).orElse(null);
      if (folding instanceof Folding.AddWithIds symmetria) {
        parts.add(new Subtotal(cells.decrypt(symmetria), header.scale(), cells.count()));
      } else if (!(folding instanceof Folding.MultiplyModulo paillier)) {
        throw unusable("some cells are from when it was sealed only or had another scheme");
      } else if (!at.products().containsKey(header)) {
        if (!selectors.multiply(header, paillier)) {
          throw unusable("its cells have too many different keys and scales");
        }
        learned = true;
      }
    }
    if (learned) {
      throw new UnusableSumException(Remedy.REPEAT, "some cells have another header");
    }
  }

  private UnusableSumException unusable(String reason) {
    String column = "Column " + selectors.column.spec().context() + ": ";
    return new UnusableSumException(
        Remedy.CLIENT,
        "the server cannot sum " + selectors.column.label() + ": " + reason.replace(column, ""));
  }

  private static byte[] bytes(ByteRow row, int index) {
    ByteBuffer value = row.get(index);
    return value == null ? new byte[0] : ByteUtils.getArray(value);
  }
}
