package io.blindsum.core.paillier;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.lang.ref.Reference;
import java.math.BigInteger;
import java.util.Objects;

/** {@link SquareModulus} on GMP's limbs. Operands stay native, so a step copies nothing. */
final class GmpSquareModulus implements SquareModulus {
  private final BigInteger root;
  private final int limbs;
  private final int width;
  private final byte[] rootBytes;

  GmpSquareModulus(BigInteger root) {
    if (root.signum() <= 0 || root.bitLength() % Long.SIZE != 0) {
      throw new IllegalArgumentException("The root must fill its top limb");
    }
    this.root = root;
    this.limbs = root.bitLength() / Long.SIZE;
    this.width = limbs * Long.BYTES;
    this.rootBytes = LittleEndian.write(root, width);
  }

  @Override
  public Row powers(Factor base, int count) {
    Memory row = new Memory(2L * width * count);
    row.write(0, LittleEndian.write(base.a(), width), 0, width);
    row.write(width, LittleEndian.write(base.b(), width), 0, width);
    if (count > 1) {
      new Digits().fillPowers(Pointer.nativeValue(row), count, base.inverseOfA());
    }
    return new NativeRow(row);
  }

  @Override
  public Row load(byte[] bytes) {
    Memory row = new Memory(bytes.length);
    row.write(0, bytes, 0, bytes.length);
    return new NativeRow(row);
  }

  @Override
  public Product newProduct() {
    return new Digits();
  }

  private record NativeRow(Memory memory) implements Row {
    @Override
    public byte[] toBytes() {
      return memory.getByteArray(0, (int) memory.size());
    }

    @Override
    public void free() {
      memory.close();
    }
  }

  /** Registers in one native block. Each has a spare limb, for a carry or a quotient's top. */
  private final class Digits implements Product {
    private static final int REGISTERS = 9;

    private final long stride = width + Long.BYTES;
    private final Memory block = new Memory(REGISTERS * stride);
    private final long modulus = Pointer.nativeValue(block);
    private final long u = modulus + stride;
    private final long v = u + stride;
    private final long b = v + stride;
    private final long quotient = b + stride;
    private final long inverse = quotient + stride;
    private final long inverseStep = inverse + stride;
    private final long wide = inverseStep + stride; // Takes two registers.

    Digits() {
      block.clear();
      block.write(0, rootBytes, 0, width);
      block.setLong(u - modulus, 1);
    }

    @Override
    public void multiply(Row row, int index) {
      Memory factors = ((NativeRow) row).memory();
      if (!block.valid() || !factors.valid()) {
        throw new IllegalStateException("The product is finished, or its factors are freed");
      }
      Objects.checkIndex(index, factors.size() / (2L * width));
      try {
        step(Pointer.nativeValue(factors) + 2L * width * index);
      } finally {
        Reference.reachabilityFence(factors);
        Reference.reachabilityFence(block);
      }
    }

    private void step(long factor) {
      Gmp.mpnMulN(wide, u, factor, limbs);
      reduceInto(u);
      Gmp.mpnMulN(wide, v, factor, limbs);
      Gmp.mpnAdd(wide, wide, 2L * limbs, quotient, limbs);
      reduceInto(v);
      Gmp.mpnAdd(b, b, limbs + 1L, factor + width, limbs);
    }

    private void reduceInto(long remainder) {
      Gmp.mpnTdivQr(quotient, remainder, 0, wide, 2L * limbs, modulus, limbs);
    }

    /** Extends a row from its first factor. u + v·m is u·(1 + (v/u)·m), so 1/u is carried along. */
    void fillPowers(long row, int count, BigInteger inverseOfA) {
      block.setLong(inverse - modulus, 1);
      block.write(inverseStep - modulus, LittleEndian.write(inverseOfA, width), 0, width);
      for (long factor = row; factor < row + 2L * width * count; factor += 2L * width) {
        step(row);
        Gmp.mpnMulN(wide, inverse, inverseStep, limbs);
        reduceInto(inverse);
        Gmp.mpnCopyi(factor, u, limbs);
        Gmp.mpnMulN(wide, v, inverse, limbs);
        wideAddB();
        Gmp.mpnTdivQr(quotient, factor + width, 0, wide, 2L * limbs, modulus, limbs);
      }
      block.close();
    }

    /** Reduces b first, so that the sum stays below m². */
    private void wideAddB() {
      Gmp.mpnTdivQr(quotient, b, 0, b, limbs + 1L, modulus, limbs);
      block.setLong(b - modulus + width, 0);
      Gmp.mpnAdd(wide, wide, 2L * limbs, b, limbs);
    }

    @Override
    public BigInteger finish() {
      byte[] bytes = block.getByteArray(u - modulus, 3 * (int) stride);
      block.close();
      return SquareModulus.join(LittleEndian.read(bytes, 0, width), LittleEndian.read(bytes, (int) stride, width),
          LittleEndian.read(bytes, 2 * (int) stride, (int) stride), root);
    }
  }
}
