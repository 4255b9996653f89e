package io.blindsum.internal.engine;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.SumSelectors;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Which aggregates the server must apply to one column. Thread-safe.
 *
 * <p>A scan starts with what suits the cells that are written now. Older cells may have another
 * scheme, scale or key. The adding aggregate reports every header that it meets, so the scan learns
 * of them as it goes.
 */
final class AdaptiveSumSelectors {
  private static final int MOST_PRODUCTS = 8;

  final ProtectedColumn column;
  final Folding current;
  private final ColumnCipher cipher;
  private final Predicate<CellHeader> usable;
  private final Map<CellHeader, Optional<Folding>> foldings = new ConcurrentHashMap<>();
  private final Map<CellHeader, ByteBuffer> products = new HashMap<>();
  private boolean adds;

  /** Unless {@code anyScheme}, sums of another scheme than the column's own are never decrypted. */
  AdaptiveSumSelectors(ProtectedColumn column, ColumnCipher cipher, boolean anyScheme) {
    this.column = column;
    this.cipher = cipher;
    CellHeader header = cipher.currentHeader();
    this.usable = other -> anyScheme || other.kind() == header.kind();
    this.current = folding(header).orElseThrow();
    this.adds = current instanceof Folding.AddWithIds;
    if (current instanceof Folding.MultiplyModulo folding) {
      products.put(header, key(header, folding.modulus(), folding.length()));
    }
  }

  /** How cells with a header are summed, unless they cannot or may not be. */
  Optional<Folding> folding(CellHeader header) {
    return usable.test(header)
        ? foldings.computeIfAbsent(header, cipher::folding)
        : Optional.empty();
  }

  synchronized SumSelectors steps() {
    return new SumSelectors(current instanceof Folding.NativeSum, adds, Map.copyOf(products));
  }

  /** Notes that some cells are under a header that no product covers. */
  synchronized void addAll() {
    adds = true;
  }

  /** Notes a header whose summands multiply. Returns false if there are too many of those. */
  synchronized boolean multiply(CellHeader header, Folding.MultiplyModulo folding) {
    if (!products.containsKey(header)) {
      if (products.size() == MOST_PRODUCTS) {
        return false;
      }
      products.put(header, key(header, folding.modulus(), folding.length()));
      // Ids cost bytes for each row, so they are asked for again only if cells go uncounted.
      adds = current instanceof Folding.AddWithIds;
    }
    return true;
  }

  /** The multiplying aggregate's argument. All of it is public. */
  static ByteBuffer key(CellHeader header, BigInteger modulus, int length) {
    byte[] key = Arrays.copyOf(header.toBytes(), CellHeader.LENGTH + 2 * length + 2);
    BigInteger inverse = BigInteger.ONE.shiftLeft(16 * length).divide(modulus);
    Primitives.putUnsigned(modulus, key, CellHeader.LENGTH, length);
    Primitives.putUnsigned(inverse, key, CellHeader.LENGTH + length, length + 2);
    return ByteBuffer.wrap(key);
  }
}
