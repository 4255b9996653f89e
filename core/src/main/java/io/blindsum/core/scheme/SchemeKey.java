package io.blindsum.core.scheme;

import io.blindsum.core.cell.Folding;
import java.util.List;
import java.util.Optional;

/**
 * A scheme's key for one key version, with the caches and threads that its columns share. It is
 * made on first use, serves every session of the process that has the same key, and is closed after
 * the last. Implementations are thread-safe.
 */
public interface SchemeKey extends AutoCloseable {
  /** What a writer keyring stores, or empty if writing takes the secret. */
  Optional<byte[]> publicKey();

  /** Called at a column's first write, so it may build caches. Sessions share the result. */
  SummandWriter writer(SchemeColumn column);

  /** How this column's summands add up on the server. Only called on a secret key. */
  Folding folding(SchemeColumn column);

  /**
   * What a reader keyring stores to decrypt the sums of this column and header, or empty if any key
   * that does so would open other columns too. Only called on a secret key.
   */
  default Optional<byte[]> sumKey(SchemeColumn column) {
    return Optional.empty();
  }

  /** The tables that the column's writes use, if its format {@link SummandFormat#hasCaches}. */
  default List<RowCache> caches(SchemeColumn column) {
    return List.of();
  }

  /** How many masks are ready. */
  default int ringDepth() {
    return 0;
  }

  @Override
  default void close() {}
}
