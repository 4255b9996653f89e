package io.blindsum.core.paillier;

import java.math.BigInteger;

/** Big-number work, by GMP or by the JDK. Both give the same results. Thread-safe. */
interface BigArithmetic {
  /** The exponent is not negative. */
  BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus);

  /** In constant time where the implementation can. The exponent is positive, the modulus odd. */
  BigInteger secretPower(BigInteger base, BigInteger exponent, BigInteger modulus);

  /** Throws {@link ArithmeticException} if there is none. */
  BigInteger inverse(BigInteger number, BigInteger modulus);

  /** {@link BigInteger#mod}, for numbers about twice as long as the modulus. */
  BigInteger remainder(BigInteger number, BigInteger modulus);

  boolean isPrime(BigInteger number);

  /** The root's length in bits is a multiple of 64. */
  SquareModulus squareOf(BigInteger root);
}
