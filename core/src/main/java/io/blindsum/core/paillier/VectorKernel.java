package io.blindsum.core.paillier;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Makes a mask in each lane of the processor's vectors. This class works out the constants that
 * {@code core/native/kernel.h} lists, and keeps every address that it passes within bounds.
 */
final class VectorKernel implements MaskKernel {
  private static final List<Integer> KEY_BITS = List.of(2048, 3072);
  private static final int MOST_FACTORS = 8;

  private final PaillierKey key;
  private final KernelLibrary library;
  private final int lanes;
  private final int scratchLength;
  private final int words;
  private final int width;
  private final BigInteger r;
  private final List<byte[]> subsetConstants;

  VectorKernel(PaillierKey key, KernelLibrary library) {
    int rootBits = key.parts().get(0).root().bitLength();
    if (!KEY_BITS.contains(rootBits * key.parts().size())
        || key.parts().stream().anyMatch(part -> part.root().bitLength() != rootBits)) {
      throw new IllegalArgumentException("The kernel takes keys of " + KEY_BITS + " bits");
    }
    this.key = key;
    this.library = library;
    lanes = library.lanes();
    scratchLength = library.scratch();
    words = rootBits / Long.SIZE;
    width = rootBits / Byte.SIZE;
    r = ONE.shiftLeft(65 * words);
    subsetConstants = key.parts().stream().map(this::subsetConstantsOf).toList();
  }

  @Override
  public PaillierKey key() {
    return key;
  }

  @Override
  public int batch() {
    return lanes;
  }

  @Override
  public SquareModulus.FactorRow subsets(
      int part, SquareModulus.Factor first, List<SquareModulus.Factor> others) {
    Objects.checkIndex(others.size(), MOST_FACTORS + 1);
    BigInteger root = key.parts().get(part).root();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    packed.writeBytes(pack(first, root));
    others.forEach(other -> packed.writeBytes(pack(other, root)));
    NativeBlock row = new NativeBlock((2 * width) << others.size());
    try (NativeBlock factors = NativeBlock.of(packed.toByteArray());
        NativeBlock constants = NativeBlock.of(subsetConstants.get(part));
        NativeBlock scratch = new NativeBlock(scratchLength)) {
      library.subsets(
          row.address(),
          factors.address(),
          others.size(),
          constants.address(),
          words,
          scratch.address());
    }
    return row;
  }

  @Override
  public SquareModulus.FactorRow load(int part, byte[] bytes) {
    return NativeBlock.of(bytes);
  }

  @Override
  public Comb comb(MaskPlan plan, SquareModulus.FactorRow[][] rows) {
    return new VectorComb(plan, rows);
  }

  private byte[] subsetConstantsOf(PaillierKey.KeyPart part) {
    BigInteger m = part.root();
    SquareModulus.Factor rSquared =
        SquareModulus.Factor.of(r.pow(2).mod(part.square()), m, key.arithmetic());
    return pack(
        width, m, rSquared.a(), rSquared.b(), r.pow(3).negate().mod(m), ONE, ZERO, m.subtract(ONE));
  }

  private byte[] pack(SquareModulus.Factor factor, BigInteger root) {
    return pack(width, factor.a(), factor.b(), root.subtract(factor.inverseOfA()));
  }

  private static byte[] pack(int length, BigInteger... numbers) {
    ByteBuffer packed = ByteBuffer.allocate(length * numbers.length);
    for (BigInteger number : numbers) {
      packed.put(LittleEndian.write(number, length));
    }
    return packed.array();
  }

  private final class VectorComb implements Comb {
    private final MaskPlan plan;
    private final SquareModulus.FactorRow[][] rows;
    private final int roots = key.parts().size();
    private final int maskLength = 2 * roots * width + Long.BYTES;
    private final byte[] maskConstants;

    VectorComb(MaskPlan plan, SquareModulus.FactorRow[][] rows) {
      this.plan = plan;
      this.rows = rows;
      ByteArrayOutputStream constants = new ByteArrayOutputStream();
      key.parts().forEach(part -> writeConstants(part, constants));
      maskConstants = constants.toByteArray();
    }

    @Override
    public List<Mask> masks(List<int[]> choices) {
      try (NativeBlock entries = addressesOf(choices);
          NativeBlock constants = NativeBlock.of(maskConstants);
          NativeBlock results = new NativeBlock(2 * lanes * maskLength);
          NativeBlock scratch = new NativeBlock(scratchLength)) {
        library.masks(
            results.address(),
            entries.address(),
            plan.passes(),
            plan.groups(),
            constants.address(),
            roots,
            words,
            scratch.address());
        return read(results.toBytes());
      }
    }

    private NativeBlock addressesOf(List<int[]> choices) {
      int steps = plan.passes() * plan.groups();
      int rowBits = plan.rowBits();
      long[] addresses = new long[roots * steps * lanes];
      for (int lane = 0; lane < lanes; lane++) {
        int[] entries = choices.get(lane);
        for (int step = 0; step < steps; step++) {
          SquareModulus.FactorRow[] row = rows[entries[step] >> rowBits];
          long offset = 2L * width * (entries[step] & ((1 << rowBits) - 1));
          for (int root = 0; root < roots; root++) {
            addresses[(root * steps + step) * lanes + lane] =
                ((NativeBlock) row[root]).address() + offset;
          }
        }
      }
      NativeBlock block = new NativeBlock(addresses.length * Long.BYTES);
      block.view().asLongBuffer().put(addresses);
      Arrays.fill(addresses, 0);
      return block;
    }

    private List<Mask> read(byte[] results) {
      List<Mask> masks = new ArrayList<>(lanes);
      for (int offset = 0; offset < results.length; offset += 2 * maskLength) {
        masks.add(
            new Mask(
                LittleEndian.read(results, offset, maskLength),
                LittleEndian.read(results, offset + maskLength, maskLength),
                key.nSquared()));
      }
      Arrays.fill(results, (byte) 0);
      return masks;
    }

    private void writeConstants(PaillierKey.KeyPart part, ByteArrayOutputStream constants) {
      BigInteger m = part.root();
      BigInteger cofactor = key.n().divide(m);
      BigInteger cofactorSquared = cofactor.pow(2);
      BigInteger[] correction =
          key.arithmetic()
              .power(r, BigInteger.valueOf(divisions()), part.square())
              .multiply(key.arithmetic().inverse(cofactorSquared, part.square()))
              .mod(part.square())
              .divideAndRemainder(m);
      constants.writeBytes(
          pack(
              width,
              m,
              m.subtract(ONE),
              r.shiftRight(1).mod(m),
              r.pow(2).mod(m),
              r.pow(3).mod(m),
              cofactor.multiply(r).mod(m),
              correction[1],
              correction[0].negate().multiply(r).mod(m)));
      constants.writeBytes(
          pack((2 * roots - 1) * width, cofactorSquared, cofactorSquared.multiply(m)));
    }

    /** How often the product is divided by R: for each entry and squaring, and the correction. */
    private long divisions() {
      long divisions = plan.groups();
      for (int pass = 1; pass < plan.passes(); pass++) {
        divisions = 2 * divisions + 1 + plan.groups();
      }
      return divisions + 1;
    }
  }
}
