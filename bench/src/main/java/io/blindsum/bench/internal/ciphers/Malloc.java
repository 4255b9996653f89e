package io.blindsum.bench.internal.ciphers;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Structure;

/** The {@code struct mallinfo2} of glibc. */
@Structure.FieldOrder("counters")
public final class Malloc extends Structure implements Structure.ByValue {
  private static final int MAPPED_BYTES = 4;
  private static final int HEAP_BYTES = 7;

  public long[] counters = new long[10];

  /** What this process holds from {@code malloc}: the JVM's own too, but not the Java heap. */
  public static long bytes() {
    Malloc usage =
        (Malloc)
            NativeLibrary.getInstance("c")
                .getFunction("mallinfo2")
                .invoke(Malloc.class, new Object[0]);
    return usage.counters[MAPPED_BYTES] + usage.counters[HEAP_BYTES];
  }
}
