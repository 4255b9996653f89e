package io.blindsum.core.paillier;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The fallback for machines without GMP. */
final class JavaArithmetic implements BigArithmetic {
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
  public BigInteger remainder(BigInteger number, BigInteger modulus) {
    return number.mod(modulus);
  }

  @Override
  public boolean isPrime(BigInteger number) {
    return number.isProbablePrime(CERTAINTY);
  }

  @Override
  public SquareModulus squareOf(BigInteger root) {
    return new JavaSquareModulus(root, root.multiply(root), root.bitLength() / Byte.SIZE);
  }

  private record JavaSquareModulus(BigInteger root, BigInteger square, int width)
      implements SquareModulus {
    @Override
    public FactorRow subsets(Factor first, List<Factor> others) {
      List<Factor> entries = new ArrayList<>(List.of(first));
      for (Factor other : others) {
        entries.addAll(entries.stream().map(entry -> entry.times(other, root)).toList());
      }
      ByteBuffer row = ByteBuffer.allocate(2 * width * entries.size());
      for (Factor entry : entries) {
        row.put(LittleEndian.write(entry.a(), width)).put(LittleEndian.write(entry.b(), width));
      }
      return load(row.array());
    }

    @Override
    public FactorRow load(byte[] bytes) {
      return () -> bytes;
    }

    @Override
    public Product newProduct() {
      return new Product() {
        private BigInteger product = BigInteger.ONE;
        private BigInteger b = BigInteger.ZERO;

        @Override
        public void multiply(FactorRow row, int index) {
          int offset = 2 * width * index;
          product = product.multiply(LittleEndian.read(row.toBytes(), offset, width)).mod(square);
          b = b.add(LittleEndian.read(row.toBytes(), offset + width, width));
        }

        @Override
        public void square() {
          product = product.multiply(product).mod(square);
          b = b.shiftLeft(1);
        }

        @Override
        public BigInteger finish() {
          return product.multiply(b).mod(root).multiply(root).add(product).mod(square);
        }
      };
    }
  }
}
