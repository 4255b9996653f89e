package io.blindsum.core.paillier;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.math.BigInteger;
import java.util.Arrays;

/** Arithmetic by GMP. Arguments on which GMP would end the process are refused first. */
final class GmpArithmetic implements BigArithmetic {
  /** GMP runs a Baillie–PSW test, and one Miller–Rabin round for each of these past 24. */
  private static final int PRIME_ROUNDS = 28;

  @Override
  public BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus) {
    try (GmpIntegers numbers = new GmpIntegers(modulus, base, exponent)) {
      Gmp.mpzPowm(numbers.result(), numbers.get(1), numbers.get(2), numbers.get(0));
      return numbers.readResult();
    }
  }

  @Override
  public BigInteger secretPower(BigInteger base, BigInteger exponent, BigInteger modulus) {
    if (!modulus.testBit(0) || exponent.signum() == 0) {
      throw new ArithmeticException("Needs an odd modulus and a positive exponent");
    }
    try (GmpIntegers numbers = new GmpIntegers(modulus, base, exponent)) {
      Gmp.mpzPowmSec(numbers.result(), numbers.get(1), numbers.get(2), numbers.get(0));
      return numbers.readResult();
    }
  }

  @Override
  public BigInteger inverse(BigInteger number, BigInteger modulus) {
    try (GmpIntegers numbers = new GmpIntegers(modulus, number)) {
      if (Gmp.mpzInvert(numbers.result(), numbers.get(1), numbers.get(0)) == 0) {
        throw new ArithmeticException("Not invertible");
      }
      return numbers.readResult();
    }
  }

  @Override
  public BigInteger remainder(BigInteger number, BigInteger modulus) {
    int numberLimbs = (number.abs().bitLength() + Long.SIZE - 1) / Long.SIZE;
    int limbs = (modulus.bitLength() + Long.SIZE - 1) / Long.SIZE;
    if (modulus.signum() <= 0 || numberLimbs <= limbs) {
      return number.mod(modulus);
    }
    byte[] rest = new byte[limbs * Long.BYTES];
    Gmp.mpnTdivQr(
        new byte[(numberLimbs - limbs + 1) * Long.BYTES],
        rest,
        0,
        LittleEndian.write(number.abs(), numberLimbs * Long.BYTES),
        numberLimbs,
        LittleEndian.write(modulus, rest.length),
        limbs);
    BigInteger result = LittleEndian.read(rest, 0, rest.length);
    return number.signum() < 0 && result.signum() > 0 ? modulus.subtract(result) : result;
  }

  @Override
  public boolean isPrime(BigInteger number) {
    try (GmpIntegers numbers = new GmpIntegers(number)) {
      return Gmp.mpzProbabPrimeP(numbers.get(0), PRIME_ROUNDS) != 0;
    }
  }

  @Override
  public SquareModulus squareOf(BigInteger root) {
    return new GmpSquareModulus(root);
  }

  /** Native copies of a modulus and its operands, and room for a result below the modulus. */
  private static final class GmpIntegers implements AutoCloseable {
    private static final long STRUCT_BYTES = 16;
    private static final int LEAST_FIRST = -1;

    private final Memory structs;
    private final int count;
    private final int resultLimbs;

    GmpIntegers(BigInteger... values) {
      if (values[0].signum() == 0 || Arrays.stream(values).anyMatch(value -> value.signum() < 0)) {
        throw new ArithmeticException("Needs a positive modulus and no negative operand");
      }
      count = values.length + 1;
      resultLimbs = limbs(values[0]);
      structs = new Memory(STRUCT_BYTES * count);
      Gmp.mpzInit(result());
      for (int i = 0; i < values.length; i++) {
        int limbs = limbs(values[i]);
        Gmp.mpzInit(get(i));
        Gmp.mpzImport(
            get(i),
            limbs,
            LEAST_FIRST,
            Long.BYTES,
            LEAST_FIRST,
            0,
            LittleEndian.write(values[i], limbs * Long.BYTES));
      }
    }

    Pointer get(int index) {
      return structs.share(STRUCT_BYTES * index);
    }

    Pointer result() {
      return get(count - 1);
    }

    BigInteger readResult() {
      byte[] bytes = new byte[resultLimbs * Long.BYTES];
      Gmp.mpzExport(bytes, 0, LEAST_FIRST, Long.BYTES, LEAST_FIRST, 0, result());
      return LittleEndian.read(bytes, 0, bytes.length);
    }

    private static int limbs(BigInteger value) {
      return value.bitLength() / Long.SIZE + 1;
    }

    @Override
    public void close() {
      for (int i = 0; i < count; i++) {
        Gmp.mpzClear(get(i));
      }
      structs.close();
    }
  }
}
