package io.blindsum.core.paillier;

import java.util.List;

/** The arithmetic of one key's mask tables. All kernels give the same results. Thread-safe. */
interface MaskKernel {
  /** The fastest that this machine runs. */
  static MaskKernel of(PaillierKey key) {
    return KernelLibraries.best()
        .<MaskKernel>map(best -> new VectorKernel(key, best.library()))
        .orElseGet(() -> new ScalarKernel(key));
  }

  PaillierKey key();

  /** How many masks it makes at once. */
  int batch();

  /** {@link SquareModulus#subsets} in one of the key's parts, for up to eight other factors. */
  SquareModulus.FactorRow subsets(
      int part, SquareModulus.Factor first, List<SquareModulus.Factor> others);

  /** {@link SquareModulus#load} in one of the key's parts. */
  SquareModulus.FactorRow load(int part, byte[] bytes);

  /** The rows are this kernel's, by index and then by part, and must outlive the comb's use. */
  Comb comb(MaskPlan plan, SquareModulus.FactorRow[][] rows);

  /** Multiplies the entries of one table. */
  interface Comb {
    /** A mask for each of {@link #batch} choices, such as {@link MaskPlan#entriesFor} gives. */
    List<Mask> masks(List<int[]> choices);
  }
}
