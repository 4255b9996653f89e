package io.blindsum.core.paillier;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import java.nio.file.Path;
import java.util.Map;

/** One build of {@code core/native/kernel.h}, which documents it. A {@code long} is an address. */
interface KernelLibrary extends Library {
  static KernelLibrary load(Path file) {
    FunctionMapper names = (library, method) -> "blindsum_" + method.getName();
    return Native.load(
        file.toAbsolutePath().toString(),
        KernelLibrary.class,
        Map.of(Library.OPTION_FUNCTION_MAPPER, names));
  }

  boolean supported();

  int lanes();

  int scratch();

  void masks(
      long masks,
      long entries,
      int passes,
      int groups,
      long constants,
      int roots,
      int words,
      long scratch);

  void subsets(long row, long factors, int count, long constants, int words, long scratch);
}
