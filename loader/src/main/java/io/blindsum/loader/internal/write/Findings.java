package io.blindsum.loader.internal.write;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts rejected rows and repeated keys, and tells of the first few. Not thread-safe.
 *
 * <p>If the keys would take more than their part of the heap they are cut into slices by hash. The
 * main pass checks one slice, and each other takes a pass of its own.
 */
public final class Findings {
  private static final int TOLD = 5;

  private final Consumer<String> notes;
  private final long keysInSlice;
  private final int slices;
  private @Nullable SeenKeys seen;
  private long rejected;
  private long repeated;

  /** Takes an upper bound on the keys to check, which is 0 if they cannot repeat. */
  Findings(long keys, long memoryBytes, Consumer<String> notes) {
    this.notes = notes;
    slices = (int) (SeenKeys.bytesFor(keys) / memoryBytes) + 1;
    keysInSlice = keys / slices;
    seen = keys == 0 ? null : new SeenKeys(keysInSlice);
  }

  public long rejected() {
    return rejected;
  }

  public long repeated() {
    return repeated;
  }

  void reject(RowPass.Item item) {
    if (++rejected <= TOLD) {
      notes.accept(item.place() + " is rejected: " + item.reason() + ".");
    }
  }

  /** Returns whether an earlier row has, or may have, the same key. */
  boolean checkKey(RowPass.Item item, EncodedRow row) {
    return checkKey(item, row, 0);
  }

  void checkOtherSlices(Supplier<RowPass> passes) {
    for (int slice = 1; slice < slices; slice++) {
      seen = null; // Two sets would not fit.
      seen = new SeenKeys(keysInSlice);
      try (RowPass pass = passes.get()) {
        for (RowPass.Item item; (item = pass.next()) != null; ) {
          if (item.row() != null) {
            checkKey(item, item.row(), slice);
          }
        }
      }
    }
    seen = null;
  }

  private boolean checkKey(RowPass.Item item, EncodedRow row, int slice) {
    if (seen == null) {
      return false;
    } else if (slices > 1 && ((row.keyHash >>> 8) & 0xffffff) % slices != slice) {
      return true;
    }
    boolean again = seen.add(row.keyHash);
    if (again && ++repeated <= TOLD) {
      notes.accept(item.place() + " repeats the key of an earlier row, and replaces that row.");
    }
    return again;
  }
}
