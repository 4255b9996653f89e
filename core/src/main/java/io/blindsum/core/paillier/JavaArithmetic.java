package io.blindsum.core.paillier;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The fallback for machines without GMP. */
final class JavaArithmetic implements Arithmetic {
  private static final int CERTAINTY = 128;

  @Override
  public BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus) {
    return base.modPow(exponent, modulus);
  }

  @Override
  public BigInteger secretPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    return base.modPow(exponent, modulus);
  }

  @Override
  public BigInteger inverse(BigInteger number, BigInteger modulus) {
    return number.modInverse(modulus);
  }

  @Override
  public boolean isPrime(BigInteger number) {
    return number.isProbablePrime(CERTAINTY);
  }

  @Override
  public SquareModulus squareOf(BigInteger root) {
    return new Square(root, root.multiply(root), root.bitLength() / Byte.SIZE);
  }

  private record Square(BigInteger root, BigInteger square, int width) implements SquareModulus {
    @Override
    public Row powers(Factor base, int count) {
      ByteBuffer row = ByteBuffer.allocate(2 * width * count);
      BigInteger power = BigInteger.ONE;
      BigInteger inverse = BigInteger.ONE;
      BigInteger b = BigInteger.ZERO;
      for (int i = 0; i < count; i++) {
        power = power.multiply(base.a()).mod(square);
        inverse = inverse.multiply(base.inverseOfA()).mod(root);
        b = b.add(base.b());
        BigInteger[] digits = power.divideAndRemainder(root);
        row.put(LittleEndian.write(digits[1], width));
        row.put(LittleEndian.write(digits[0].multiply(inverse).add(b).mod(root), width));
      }
      return load(row.array());
    }

    @Override
    public Row load(byte[] bytes) {
      return () -> bytes;
    }

    @Override
    public Product newProduct() {
      return new Product() {
        private BigInteger product = BigInteger.ONE;
        private BigInteger b = BigInteger.ZERO;

        @Override
        public void multiply(Row row, int index) {
          int offset = 2 * width * index;
          product = product.multiply(LittleEndian.read(row.toBytes(), offset, width)).mod(square);
          b = b.add(LittleEndian.read(row.toBytes(), offset + width, width));
        }

        @Override
        public BigInteger finish() {
          return product.multiply(b).mod(root).multiply(root).add(product).mod(square);
        }
      };
    }
  }
}
