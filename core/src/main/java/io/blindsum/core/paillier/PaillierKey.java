package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Lazy;
import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A Paillier key, public or private: n, and the base hs = (-x²)^n mod n² of every mask. Immutable.
 *
 * <p>Products are worked out in parts: modulo p² and q² with the private key, else modulo n².
 */
final class PaillierKey {
  private final BigArithmetic arithmetic;
  private final BigInteger n;
  private final BigInteger nSquared;
  private final List<KeyPart> parts;
  private final BigInteger joinFactor;
  private final Lazy<BigInteger> maskBase;

  /** One modulus, root², that products are worked out under. */
  record KeyPart(BigInteger root, BigInteger square, SquareModulus products) {
    @Override
    public String toString() {
      return "Part";
    }
  }

  PaillierKey(
      BigArithmetic arithmetic, List<BigInteger> roots, Function<PaillierKey, BigInteger> base) {
    this.arithmetic = arithmetic;
    n = roots.stream().reduce(BigInteger.ONE, BigInteger::multiply);
    nSquared = n.multiply(n);
    parts =
        roots.stream()
            .map(root -> new KeyPart(root, root.multiply(root), arithmetic.squareOf(root)))
            .toList();
    joinFactor =
        isPrivate()
            ? arithmetic.inverse(parts.get(1).square(), parts.get(0).square())
            : BigInteger.ONE;
    maskBase = new Lazy<>(() -> base.apply(this));
  }

  static PaillierKey fromSeed(byte[] seed, int bits, BigArithmetic arithmetic) {
    BigInteger p = Primes.derive(seed, "paillier-p", bits / 2, candidate -> true, arithmetic);
    BigInteger halfOrder = p.shiftRight(1);
    BigInteger q =
        Primes.derive(
            seed,
            "paillier-q",
            bits / 2,
            candidate -> candidate.shiftRight(1).gcd(halfOrder).equals(BigInteger.ONE),
            arithmetic);
    BigInteger x =
        new BigInteger(
            1, Primitives.derive(seed, "paillier-x", new byte[0], bits / Byte.SIZE + 16));
    return new PaillierKey(
        arithmetic,
        List.of(p, q),
        key -> {
          BigInteger h = x.multiply(x).negate().mod(key.n);
          return key.join(part -> arithmetic.secretPower(h, key.n, key.parts.get(part).square()));
        });
  }

  static PaillierKey fromPublicBytes(byte[] encoded, int bits, BigArithmetic arithmetic) {
    int length = bits / Byte.SIZE;
    if (encoded.length == 3 * length) {
      BigInteger n = new BigInteger(1, encoded, 0, length);
      BigInteger base = new BigInteger(1, encoded, length, 2 * length);
      if (n.bitLength() == bits && n.testBit(0) && base.gcd(n).equals(BigInteger.ONE)) {
        return new PaillierKey(arithmetic, List.of(n), key -> base);
      }
    }
    throw new BlindsumException("this is not a " + bits + "-bit Paillier public key");
  }

  /** n and then hs, big-endian. */
  byte[] publicBytes() {
    int length = n.bitLength() / Byte.SIZE;
    byte[] encoded = new byte[3 * length];
    Primitives.putUnsigned(n, encoded, 0, length);
    Primitives.putUnsigned(maskBase(), encoded, length, 2 * length);
    return encoded;
  }

  BigArithmetic arithmetic() {
    return arithmetic;
  }

  BigInteger n() {
    return n;
  }

  BigInteger nSquared() {
    return nSquared;
  }

  BigInteger maskBase() {
    return maskBase.get();
  }

  List<KeyPart> parts() {
    return parts;
  }

  boolean isPrivate() {
    return parts.size() == 2;
  }

  /** The number modulo n² that has these residues in the parts. */
  BigInteger join(IntFunction<BigInteger> residues) {
    BigInteger first = residues.apply(0);
    if (!isPrivate()) {
      return first;
    }
    BigInteger second = residues.apply(1);
    return arithmetic
        .remainder(first.subtract(second).multiply(joinFactor), parts.get(0).square())
        .multiply(parts.get(1).square())
        .add(second);
  }

  /** The plaintext, between -n/2 and n/2. */
  BigInteger decrypt(BigInteger ciphertext) {
    if (!isPrivate()) {
      throw new BlindsumException("a Paillier public key cannot decrypt");
    }
    BigInteger p = parts.get(0).root();
    BigInteger q = parts.get(1).root();
    BigInteger modP = decryptPart(ciphertext, parts.get(0), q);
    BigInteger modQ = decryptPart(ciphertext, parts.get(1), p);
    BigInteger plain =
        modP.subtract(modQ).multiply(arithmetic.inverse(q, p)).mod(p).multiply(q).add(modQ);
    return plain.compareTo(n.shiftRight(1)) > 0 ? plain.subtract(n) : plain;
  }

  /** c^(p-1) is 1 - m·q·p modulo p². */
  private BigInteger decryptPart(BigInteger ciphertext, KeyPart part, BigInteger otherPrime) {
    BigInteger prime = part.root();
    BigInteger[] digits =
        arithmetic
            .secretPower(
                ciphertext.mod(part.square()), prime.subtract(BigInteger.ONE), part.square())
            .divideAndRemainder(prime);
    if (!digits[1].equals(BigInteger.ONE)) {
      throw new BlindsumException("the sum is not a Paillier ciphertext: a cell is damaged");
    }
    return digits[0].negate().multiply(arithmetic.inverse(otherPrime, prime)).mod(prime);
  }
}
