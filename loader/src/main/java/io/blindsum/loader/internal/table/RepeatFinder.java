package io.blindsum.loader.internal.table;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds keys that come twice, by their 64-bit hashes. If those would take more than their part of
 * the heap they are cut into slices, and the input is read once for each. Not thread-safe.
 */
public final class RepeatFinder {
  /** How a key and its value relate to those before. */
  public enum Repeat {
    NONE,
    SAME_VALUE,
    OTHER_VALUE
  }

  private final int slice;
  private final int slices;
  private final HashSet64 seen;

  private RepeatFinder(int slice, int slices, long entries) {
    this.slice = slice;
    this.slices = slices;
    seen = new HashSet64(entries);
  }

  public static long usualMemory() {
    return Math.min(Runtime.getRuntime().maxMemory() / 3, 1L << 32);
  }

  /**
   * Has {@code pass} add the whole input, as often as that takes. Each repeat shows in one pass.
   *
   * @param entries at least the number of keys, or twice that if they come with values
   */
  public static void run(long entries, long memoryBytes, Consumer<RepeatFinder> pass) {
    anyPass(
        entries,
        memoryBytes,
        finder -> {
          pass.accept(finder);
          return false;
        });
  }

  /** Like {@link #run}, but ends at the first pass that returns true, and tells whether one did. */
  public static boolean anyPass(long entries, long memoryBytes, Predicate<RepeatFinder> pass) {
    int slices = (int) (HashSet64.bytesFor(entries) / memoryBytes) + 1;
    return IntStream.range(0, slices)
        .anyMatch(slice -> pass.test(new RepeatFinder(slice, slices, entries / slices)));
  }

  /** Returns whether the key has come before. */
  public boolean add(long key) {
    return isInSlice(key) && seen.add(key);
  }

  public Repeat add(long key, long value) {
    if (!isInSlice(key)) {
      return Repeat.NONE;
    }
    boolean keyAgain = seen.add(key);
    boolean pairAgain = seen.add(mix(mix(key + 1) + value));
    return !keyAgain ? Repeat.NONE : pairAgain ? Repeat.SAME_VALUE : Repeat.OTHER_VALUE;
  }

  private boolean isInSlice(long key) {
    return slices == 1 || ((key >>> 8) & 0xffffff) % slices == slice;
  }

  /** Extends a hash by a value. It is quick, and holds against chance but not against design. */
  public static long hash(long before, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      return mix(before - 1);
    }
    long hash = mix(before + bytes.remaining() + 1);
    for (int i = bytes.position(); i < bytes.limit(); i++) {
      hash = mix(hash + bytes.get(i));
    }
    return mix(hash);
  }

  private static long mix(long value) {
    long product = value * 0x9e3779b97f4a7c15L;
    return product ^ (product >>> 32);
  }
}
