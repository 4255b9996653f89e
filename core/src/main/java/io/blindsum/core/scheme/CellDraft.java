package io.blindsum.core.scheme;

/**
 * A cell being written. Its header and id are in place, and the rest is zero. Not thread-safe.
 *
 * <p>Take the mask and draw all other randomness before the first call of {@link #bytes}, {@link
 * #adopt} or {@link #seal}. That call picks the nonce, and two copies of a process that is cloned
 * after it must finish the same cell.
 */
public interface CellDraft {
  /** The whole cell, not a copy. */
  byte[] bytes();

  int summandOffset();

  /**
   * Makes an array the cell, which spares a scheme that prepares large summands from copying them.
   * It must have the cell's length, and come before any call of {@link #bytes} or {@link #seal}.
   */
  void adopt(byte[] cell);

  /**
   * Writes the sealed copy, after which every byte before the summand is final. Call it once.
   *
   * @param digest what {@link SummandFormat#digest} will return for the finished cell
   */
  void seal(byte[] digest);
}
