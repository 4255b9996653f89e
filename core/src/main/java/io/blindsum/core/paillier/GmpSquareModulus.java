package io.blindsum.core.paillier;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.blindsum.core.internal.Primitives;
import java.lang.ref.Reference;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;

/**
 * {@link SquareModulus} on GMP's limbs. Native calls are costly beside products of these sizes, so
 * a step makes only two: its operands stay native, and the b's are added in Java.
 */
final class GmpSquareModulus implements SquareModulus {
  private final int limbs;
  private final int width;
  private final byte[] moduli;

  GmpSquareModulus(BigInteger root) {
    if (root.signum() <= 0 || root.bitLength() % Long.SIZE != 0) {
      throw new IllegalArgumentException("The root must fill its top limb");
    }
    this.limbs = root.bitLength() / Long.SIZE;
    this.width = limbs * Long.BYTES;
    this.moduli =
        Primitives.concatenate(
            LittleEndian.write(root, width), LittleEndian.write(root.multiply(root), 2 * width));
  }

  @Override
  public FactorRow subsets(Factor first, List<Factor> others) {
    NativeBlock row = new NativeBlock((2 * width) << others.size());
    row.view().put(0, LittleEndian.write(first.a(), width));
    row.view().put(width, LittleEndian.write(first.b(), width));
    if (!others.isEmpty()) {
      new Registers().fillSubsets(row.address(), first.inverseOfA(), others);
    }
    return row;
  }

  @Override
  public FactorRow load(byte[] bytes) {
    return NativeBlock.of(bytes);
  }

  @Override
  public Product newProduct() {
    return new NativeProduct();
  }

  private final class NativeProduct implements Product {
    private final Registers registers = new Registers();

    /** The sum of the b's in 32-bit columns, whose carries wait until the end. */
    private final long[] columns = new long[2 * limbs];

    /** Written only so that the compiler keeps the reads of {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    @Override
    public void prefetch(FactorRow row, int index) {
      NativeBlock factors = (NativeBlock) row;
      int offset = offsetOf(factors, index);
      try {
        for (int line = 0; line < 2 * width; line += NativeBlock.CACHE_LINE) {
          touched += factors.view().get(offset + line);
        }
      } finally {
        Reference.reachabilityFence(factors);
      }
    }

    @Override
    public void multiply(FactorRow row, int index) {
      requireUnfinished();
      NativeBlock factors = (NativeBlock) row;
      int offset = offsetOf(factors, index);
      try {
        ByteBuffer view = factors.view();
        for (int i = 0; i < columns.length; i++) {
          columns[i] += Integer.toUnsignedLong(view.getInt(offset + width + i * Integer.BYTES));
        }
        registers.multiply(factors.address() + offset);
      } finally {
        Reference.reachabilityFence(factors);
        Reference.reachabilityFence(registers);
      }
    }

    @Override
    public void square() {
      requireUnfinished();
      for (int i = 0; i < columns.length; i++) {
        columns[i] <<= 1;
      }
      try {
        registers.square();
      } finally {
        Reference.reachabilityFence(registers);
      }
    }

    @Override
    public BigInteger finish() {
      requireUnfinished();
      ByteBuffer b = ByteBuffer.allocate(width + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      long carry = 0;
      for (long column : columns) {
        carry += column;
        b.putInt((int) carry);
        carry >>>= Integer.SIZE;
      }
      return registers.finish(b.putLong(carry).array());
    }

    private int offsetOf(NativeBlock factors, int index) {
      return 2 * width * Objects.checkIndex(index, factors.view().capacity() / (2 * width));
    }

    private void requireUnfinished() {
      if (!registers.block.valid()) {
        throw new IllegalStateException("The result of this sum has been taken");
      }
    }
  }

  /** The running product of the a's, and room to work on it, in one native block. */
  private final class Registers {
    private static final int COUNT = 7;

    /** Holds the widest value, which is the square of a number below m². */
    private final long stride = 4L * width;

    private final Memory block = new Memory(COUNT * stride);
    private final long modulus = Pointer.nativeValue(block);
    private final long square = modulus + width;
    private final long product = modulus + stride;
    private final long wide = product + stride;
    private final long quotient = wide + stride;
    private final long low = quotient + stride;
    private final long b = low + stride;
    private final long other = b + stride;

    Registers() {
      block.clear();
      write(modulus, moduli);
      block.setLong(product - modulus, 1);
    }

    void multiply(long a) {
      Gmp.mpnMul(wide, product, 2L * limbs, a, limbs);
      Gmp.mpnTdivQr(quotient, product, 0, wide, 3L * limbs, square, 2L * limbs);
    }

    void square() {
      Gmp.mpnSqr(wide, product, 2L * limbs);
      Gmp.mpnTdivQr(quotient, product, 0, wide, 4L * limbs, square, 2L * limbs);
    }

    /** x·(1 + b·m) is x + (x·b mod m)·m. */
    BigInteger finish(byte[] sumOfB) {
      write(b, sumOfB);
      reduce(low, product, 2L * limbs);
      Gmp.mpnMul(wide, b, limbs + 1L, low, limbs);
      reduce(low, wide, 2L * limbs + 1);
      Gmp.mpnMul(wide, low, limbs, modulus, limbs);
      long carry = Gmp.mpnAdd(wide, wide, 2L * limbs, product, 2L * limbs);
      block.setLong(wide - modulus + 2L * width, carry);
      Gmp.mpnTdivQr(quotient, product, 0, wide, 2L * limbs + 1, square, 2L * limbs);
      byte[] result = block.getByteArray(product - modulus, 2 * width);
      block.clear();
      block.close();
      return LittleEndian.read(result, 0, result.length);
    }

    /** Doubles a row with each factor, as {@link Factor#times} would. */
    void fillSubsets(long row, BigInteger firstInverse, List<Factor> factors) {
      try (Memory scratch = new Memory((long) width << factors.size())) {
        scratch.write(0, LittleEndian.write(firstInverse, width), 0, width);
        long inverses = Pointer.nativeValue(scratch);
        long count = 1;
        for (Factor factor : factors) {
          write(other, LittleEndian.write(factor.a(), width));
          write(other + width, LittleEndian.write(factor.b(), width));
          write(other + 2L * width, LittleEndian.write(factor.inverseOfA(), width));
          for (long from = 0; from < count; from++) {
            long to = count + from;
            Gmp.mpnMul(wide, inverses + from * width, limbs, other + 2L * width, limbs);
            reduce(inverses + to * width, wide, 2L * limbs);
            timesOther(row + 2 * to * width, row + 2 * from * width, inverses + to * width);
          }
          count *= 2;
        }
        scratch.clear();
      }
      block.clear();
      block.close();
    }

    private void timesOther(long result, long entry, long inverseOfResult) {
      Gmp.mpnMul(wide, entry, limbs, other, limbs);
      reduce(result, wide, 2L * limbs); // Leaves v in the quotient, and its top limb zero.
      Gmp.mpnMul(wide, quotient, limbs + 1L, inverseOfResult, limbs);
      Gmp.mpnAdd(wide, wide, 2L * limbs + 1, entry + width, limbs);
      Gmp.mpnAdd(wide, wide, 2L * limbs + 1, other + width, limbs);
      reduce(result + width, wide, 2L * limbs + 1);
    }

    private void reduce(long remainder, long number, long numberLimbs) {
      Gmp.mpnTdivQr(quotient, remainder, 0, number, numberLimbs, modulus, limbs);
    }

    private void write(long register, byte[] bytes) {
      block.write(register - modulus, bytes, 0, bytes.length);
    }
  }
}
