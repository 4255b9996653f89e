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
    return new Square(root, root.bitLength() / Byte.SIZE);
  }

  private record Square(BigInteger root, int width) implements SquareModulus {
    @Override
    public Row powers(Factor base, int count) {
      ByteBuffer row = ByteBuffer.allocate(2 * width * count);
      Digits power = new Digits(root, width);
      BigInteger inverse = BigInteger.ONE;
      for (int i = 0; i < count; i++) {
        power.multiply(base.a(), base.b());
        inverse = inverse.multiply(base.inverseOfA()).mod(root);
        row.put(LittleEndian.write(power.u, width));
        row.put(LittleEndian.write(power.v.multiply(inverse).add(power.b).mod(root), width));
      }
      return load(row.array());
    }

    @Override
    public Row load(byte[] bytes) {
      return () -> bytes;
    }

    @Override
    public Product newProduct() {
      return new Digits(root, width);
    }
  }

  private static final class Digits implements SquareModulus.Product {
    private final BigInteger root;
    private final int width;
    private BigInteger u = BigInteger.ONE;
    private BigInteger v = BigInteger.ZERO;
    private BigInteger b = BigInteger.ZERO;

    Digits(BigInteger root, int width) {
      this.root = root;
      this.width = width;
    }

    @Override
    public void multiply(SquareModulus.Row row, int index) {
      byte[] bytes = row.toBytes();
      int offset = 2 * width * index;
      multiply(LittleEndian.read(bytes, offset, width), LittleEndian.read(bytes, offset + width, width));
    }

    void multiply(BigInteger factorA, BigInteger factorB) {
      BigInteger[] low = u.multiply(factorA).divideAndRemainder(root);
      u = low[1];
      v = v.multiply(factorA).add(low[0]).mod(root);
      b = b.add(factorB);
    }

    @Override
    public BigInteger finish() {
      return SquareModulus.join(u, v, b, root);
    }
  }
}
