package io.blindsum.core.paillier;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.blindsum.core.internal.Primitives;
import java.lang.ref.Reference;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * {@link SquareModulus} on GMP's limbs. A native call costs about as much as a product of these
 * sizes, so a step makes only two: its operands stay native, and the b's are added in Java.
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
  public Row powers(Factor base, int count) {
    Memory row = new Memory(2L * width * count);
    row.write(0, LittleEndian.write(base.a(), width), 0, width);
    row.write(width, LittleEndian.write(base.b(), width), 0, width);
    if (count > 1) {
      new Registers().fillPowers(Pointer.nativeValue(row), count, base.inverseOfA());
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
    return new NativeProduct();
  }

  private record NativeRow(Memory memory, ByteBuffer view) implements Row {
    NativeRow(Memory memory) {
      // Memory's own method would register the buffer in a global table. This record keeps both
      // alive.
      this(
          memory,
          new Pointer(Pointer.nativeValue(memory))
              .getByteBuffer(0, memory.size())
              .order(ByteOrder.LITTLE_ENDIAN));
    }

    @Override
    public byte[] toBytes() {
      return memory.getByteArray(0, (int) memory.size());
    }

    @Override
    public void free() {
      memory.close();
    }
  }

  private final class NativeProduct implements Product {
    private final Registers registers = new Registers();

    /** The sum of the b's in 32-bit columns, whose carries wait until the end. */
    private final long[] columns = new long[2 * limbs];

    @Override
    public void multiply(Row row, int index) {
      NativeRow factors = (NativeRow) row;
      if (!registers.block.valid() || !factors.memory().valid()) {
        throw new IllegalStateException("The product is finished, or its factors are freed");
      }
      int offset = 2 * width * Objects.checkIndex(index, factors.view().capacity() / (2 * width));
      try {
        for (int i = 0; i < columns.length; i++) {
          columns[i] +=
              Integer.toUnsignedLong(factors.view().getInt(offset + width + i * Integer.BYTES));
        }
        registers.multiply(Pointer.nativeValue(factors.memory()) + offset);
      } finally {
        Reference.reachabilityFence(factors);
        Reference.reachabilityFence(registers);
      }
    }

    @Override
    public BigInteger finish() {
      if (!registers.block.valid()) {
        throw new IllegalStateException("The result of this sum has been taken");
      }
      ByteBuffer b = ByteBuffer.allocate(width + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      long carry = 0;
      for (long column : columns) {
        carry += column;
        b.putInt((int) carry);
        carry >>>= Integer.SIZE;
      }
      return registers.finish(b.putLong(carry).array());
    }
  }

  /** The running product of the a's, and room to work on it, in one native block. */
  private final class Registers {
    private static final int COUNT = 8;

    /** Holds the widest value, a product of m² and m, or one of m and a sum of b's. */
    private final long stride = 3L * width;

    private final Memory block = new Memory(COUNT * stride);
    private final long modulus = Pointer.nativeValue(block);
    private final long square = modulus + width;
    private final long product = modulus + stride;
    private final long wide = product + stride;
    private final long quotient = wide + stride;
    private final long low = quotient + stride;
    private final long b = low + stride;
    private final long inverse = b + stride;
    private final long inverseStep = inverse + stride;

    Registers() {
      block.clear();
      write(modulus, moduli);
      block.setLong(product - modulus, 1);
    }

    void multiply(long a) {
      Gmp.mpnMul(wide, product, 2L * limbs, a, limbs);
      Gmp.mpnTdivQr(quotient, product, 0, wide, 3L * limbs, square, 2L * limbs);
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
      block.close();
      return LittleEndian.read(result, 0, result.length);
    }

    /** Extends a row from its first factor. u + v·m is u·(1 + (v/u)·m), so 1/u is carried along. */
    void fillPowers(long row, int count, BigInteger inverseOfA) {
      block.setLong(inverse - modulus, 1);
      write(inverseStep, LittleEndian.write(inverseOfA, width));
      for (long factor = row; factor < row + 2L * width * count; factor += 2L * width) {
        multiply(row);
        Gmp.mpnAdd(b, b, limbs + 1L, row + width, limbs);
        Gmp.mpnMul(wide, inverse, limbs, inverseStep, limbs);
        reduce(inverse, wide, 2L * limbs);
        reduce(factor, product, 2L * limbs); // Leaves v in the quotient, and its top limb zero.
        Gmp.mpnMul(wide, quotient, limbs + 1L, inverse, limbs);
        Gmp.mpnAdd(wide, wide, 2L * limbs + 1, b, limbs + 1L);
        reduce(factor + width, wide, 2L * limbs + 1);
      }
      block.close();
    }

    private void reduce(long remainder, long number, long numberLimbs) {
      Gmp.mpnTdivQr(quotient, remainder, 0, number, numberLimbs, modulus, limbs);
    }

    private void write(long register, byte[] bytes) {
      block.write(register - modulus, bytes, 0, bytes.length);
    }
  }
}
