package io.blindsum.core.symmetria;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.IdRuns;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.internal.ScratchPool.Loan;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Additive Symmetria modulo 2^127 - 1, with a tag that catches a wrong sum. Thread-safe.
 *
 * <p>Under id i, m becomes v = m + F(i) - F(i+1) and t = αm + G(i) - G(i+1). Results are right
 * while their magnitude stays below 2^126.
 */
public final class Symmetria implements AdditiveScheme<SymmetriaCiphertext> {
  private static final BigInteger MODULUS = Residue.MODULUS;

  private final BigInteger alpha;
  private final Residue alphaResidue;
  private final ScratchPool<Pads> pads;
  private final IdSource ids = new IdSource();

  /** Takes the result of {@link #deriveKeys}. */
  Symmetria(byte[] keys) {
    int length = Primitives.KEY_LENGTH;
    if (keys.length != 3 * length) {
      throw new BlindsumException("a Symmetria key must have " + 3 * length + " bytes");
    }
    byte[] valueKey = Arrays.copyOf(keys, length);
    byte[] tagKey = Arrays.copyOfRange(keys, length, 2 * length);
    alpha =
        new BigInteger(1, keys, 2 * length, length)
            .mod(MODULUS.subtract(BigInteger.ONE))
            .add(BigInteger.ONE);
    alphaResidue = Residue.of(alpha);
    pads = new ScratchPool<>(() -> new Pads(valueKey, tagKey));
  }

  /** The keys of F and G and the bytes of α, from which those of no other context follow. */
  static byte[] deriveKeys(byte[] seed, byte[] context) {
    ByteBuffer keys = ByteBuffer.allocate(3 * Primitives.KEY_LENGTH);
    for (String purpose : List.of("symmetria-f", "symmetria-g", "symmetria-alpha")) {
      keys.put(Primitives.derive(seed, purpose, context, Primitives.KEY_LENGTH));
    }
    return keys.array();
  }

  /** The scheme under the key that 32 secret random bytes stand for. */
  public static Symmetria fromSeed(byte[] seed) {
    return new Symmetria(deriveKeys(Primitives.requireSeed(seed), new byte[0]));
  }

  @Override
  public SymmetriaCiphertext encrypt(BigInteger value) {
    IdWeights.Id id = ids.next();
    Residue masked = Residue.of(value);
    Residue tag = mask(masked, id.high(), id.low());
    return new SymmetriaCiphertext(masked.toBigInteger(), tag.toBigInteger(), IdWeights.of(id));
  }

  /** Throws {@link BlindsumException} if the tag does not match. */
  @Override
  public BigInteger decrypt(SymmetriaCiphertext ciphertext) {
    Residue valuePad = new Residue();
    Residue tagPad = new Residue();
    try (Loan<Pads> loan = pads.borrow()) {
      ciphertext
          .weights()
          .forEachRun(
              (first, length, weight) -> {
                Residue value = new Residue();
                Residue tag = new Residue();
                loan.item().addRun(first.high(), first.low(), length, value, tag);
                Residue times = Residue.of(weight);
                valuePad.addProduct(value, times);
                tagPad.addProduct(tag, times);
              });
    }
    return unmask(ciphertext.value(), ciphertext.tag(), valuePad, tagPad);
  }

  /** Swaps the ciphertext's ids for one new id. */
  @Override
  public SymmetriaCiphertext refresh(SymmetriaCiphertext ciphertext) {
    return encrypt(decrypt(ciphertext));
  }

  @Override
  public AdditiveScheme.Sum<SymmetriaCiphertext> newSum() {
    return new RunningSum();
  }

  /** Masks a plain value in place under an id, and returns its tag. */
  Residue mask(Residue value, long idHigh, long idLow) {
    Residue tag = new Residue();
    tag.addProduct(alphaResidue, value);
    try (Loan<Pads> loan = pads.borrow()) {
      loan.item().add(idHigh, idLow, value, tag);
    }
    return tag;
  }

  BigInteger decrypt(BigInteger value, BigInteger tag, IdRuns runs) {
    Residue valuePad = new Residue();
    Residue tagPad = new Residue();
    try (Loan<Pads> loan = pads.borrow()) {
      Pads functions = loan.item();
      runs.forEachRun((high, low, length) -> functions.addRun(high, low, length, valuePad, tagPad));
    }
    return unmask(value, tag, valuePad, tagPad);
  }

  private BigInteger unmask(BigInteger value, BigInteger tag, Residue valuePad, Residue tagPad) {
    BigInteger plain = value.subtract(valuePad.toBigInteger()).mod(MODULUS);
    if (tag.subtract(tagPad.toBigInteger()).subtract(alpha.multiply(plain)).mod(MODULUS).signum()
        != 0) {
      throw new BlindsumException("the sum fails its integrity check: a cell is damaged");
    }
    return plain.bitLength() == MODULUS.bitLength() ? plain.subtract(MODULUS) : plain;
  }

  private final class RunningSum implements AdditiveScheme.Sum<SymmetriaCiphertext> {
    private BigInteger value = BigInteger.ZERO;
    private BigInteger tag = BigInteger.ZERO;
    private IdWeights weights = IdWeights.NONE;

    @Override
    public void add(SymmetriaCiphertext term) {
      value = value.add(term.value());
      tag = tag.add(term.tag());
      weights = weights.plus(term.weights());
    }

    @Override
    public void addMultiple(SymmetriaCiphertext term, BigInteger factor) {
      value = value.add(term.value().multiply(factor));
      tag = tag.add(term.tag().multiply(factor));
      weights = weights.plus(term.weights().times(factor));
    }

    /** Adds an encryption, since a bare number beside its tag would give α away. */
    @Override
    public void addPlain(BigInteger plain) {
      add(encrypt(plain));
    }

    @Override
    public SymmetriaCiphertext result() {
      return new SymmetriaCiphertext(value.mod(MODULUS), tag.mod(MODULUS), weights);
    }
  }
}
