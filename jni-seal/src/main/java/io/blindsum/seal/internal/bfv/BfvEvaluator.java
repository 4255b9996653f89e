package io.blindsum.seal.internal.bfv;

import io.blindsum.core.BlindsumException;
import io.blindsum.seal.internal.NativeHandle;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Computes slot by slot on one key's ciphertexts, with no means to decrypt them. Operands must have
 * the same level. Each operation converts them to the form that it needs, NTT or coefficients, so a
 * caller converts only what it will use more than once. Thread-safe.
 */
public final class BfvEvaluator implements AutoCloseable {
  private final BfvParameters parameters;
  private final long[] primes;
  private final NativeHandle handle;
  private final Consumer<String> observer;

  private BfvEvaluator(BfvParameters parameters, NativeHandle handle, Consumer<String> observer) {
    this.parameters = parameters;
    this.primes = parameters.primes();
    this.handle = handle;
    this.observer = observer;
  }

  /**
   * Reads the result of {@link BfvKey#evaluationKeys} from untrusted bytes.
   *
   * @throws BlindsumException if their length is wrong, a coefficient is out of range or a key is
   *     blank
   */
  public static BfvEvaluator read(BfvParameters parameters, ByteBuffer keys) {
    if (keys.remaining() != parameters.keyBytes()) {
      throw new BlindsumException(
          "Evaluation keys take %d bytes, not %d."
              .formatted(parameters.keyBytes(), keys.remaining()));
    }
    NativeHandle handle = BfvNative.open(parameters, null);
    try {
      for (int step : parameters.keySteps()) {
        long[][] parts = new long[parameters.topLevel()][];
        for (int part = 0; part < parts.length; part++) {
          parts[part] = parameters.unpack(keys, parameters.topLevel() + 1);
          if (new BfvCiphertext(parts[part], parameters.topLevel() + 1, true).isTransparent()) {
            throw new BlindsumException("An evaluation key is blank.");
          }
        }
        handle.use(
            address -> {
              BfvNative.installKey(address, step, parts);
              return step;
            });
      }
      return new BfvEvaluator(parameters, handle, operation -> {});
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  /** Returns a view of this evaluator that names each operation on ciphertexts as it starts. */
  public BfvEvaluator observed(Consumer<String> observer) {
    return new BfvEvaluator(parameters, handle, observer);
  }

  /** Encodes one public number for each slot. */
  public BfvPlaintext encode(long[] slots, int level) {
    return new BfvPlaintext(handle.use(address -> BfvNative.encode(address, slots, level)));
  }

  /** Returns a zero that hides nothing. */
  public BfvCiphertext zero(int level) {
    return new BfvCiphertext(new long[2 * level * parameters.slots()], level, true);
  }

  /** Returns the form that products with plaintexts take. */
  public BfvCiphertext toNtt(BfvCiphertext value) {
    return inForm(value, true);
  }

  /** Returns the form that rotations and products of ciphertexts take. */
  public BfvCiphertext toCoefficients(BfvCiphertext value) {
    return inForm(value, false);
  }

  public BfvCiphertext add(BfvCiphertext left, BfvCiphertext right) {
    return combine(left, right, false);
  }

  public BfvCiphertext subtract(BfvCiphertext left, BfvCiphertext right) {
    return combine(left, right, true);
  }

  public BfvCiphertext multiply(BfvCiphertext value, BfvPlaintext factor) {
    return dot(List.of(value), List.of(factor));
  }

  /** Multiplies and relinearises. */
  public BfvCiphertext multiply(BfvCiphertext left, BfvCiphertext right) {
    long[] first = toCoefficients(left).residues;
    long[] second = toCoefficients(right).residues;
    observer.accept("multiply at " + left.level);
    return new BfvCiphertext(
        handle.use(address -> BfvNative.multiply(address, first, second)), left.level, false);
  }

  /** Adds up the products of 1 to 256 pairs. */
  public BfvCiphertext dot(List<BfvCiphertext> values, List<BfvPlaintext> factors) {
    int level = values.get(0).level;
    long[][] left = values.stream().map(value -> toNtt(value).residues).toArray(long[][]::new);
    long[][] right = factors.stream().map(factor -> factor.residues).toArray(long[][]::new);
    observer.accept("dot " + left.length + " at " + level);
    return new BfvCiphertext(
        handle.use(address -> BfvNative.dot(address, left, right, level)), level, true);
  }

  /** Moves slot {@code i + steps} of each row to slot {@code i}, by the steps that have keys. */
  public BfvCiphertext rotate(BfvCiphertext value, int steps) {
    BfvCiphertext result = value;
    int left = steps;
    for (int index = parameters.rotations().size() - 1; index >= 0; index--) {
      int step = parameters.rotations().get(index);
      for (; left >= step; left -= step) {
        long[] residues = toCoefficients(result).residues;
        observer.accept("rotate " + step + " at " + value.level);
        result =
            new BfvCiphertext(
                handle.use(address -> BfvNative.rotate(address, residues, step)),
                value.level,
                false);
      }
    }
    if (left != 0) {
      throw new IllegalArgumentException("No keys add up to a rotation by " + steps);
    }
    return result;
  }

  /** Drops to level 1, where a ciphertext is smallest. */
  public BfvCiphertext shrink(BfvCiphertext value) {
    long[] residues = toCoefficients(value).residues;
    observer.accept("shrink at " + value.level);
    return new BfvCiphertext(handle.use(address -> BfvNative.shrink(address, residues)), 1, false);
  }

  private BfvCiphertext inForm(BfvCiphertext value, boolean ntt) {
    if (value.ntt == ntt) {
      return value;
    }
    observer.accept((ntt ? "ntt at " : "inverse ntt at ") + value.level);
    return new BfvCiphertext(
        handle.use(address -> BfvNative.transform(address, value.residues, ntt)), value.level, ntt);
  }

  private BfvCiphertext combine(BfvCiphertext left, BfvCiphertext right, boolean subtract) {
    if (left.level != right.level) {
      throw new IllegalArgumentException("The operands have different levels");
    }
    boolean ntt = left.ntt || right.ntt;
    long[] first = inForm(left, ntt).residues;
    long[] second = inForm(right, ntt).residues;
    observer.accept((subtract ? "subtract at " : "add at ") + left.level);
    long[] result = new long[first.length];
    int degree = parameters.slots();
    for (int start = 0; start < result.length; start += degree) {
      long prime = primes[start / degree % left.level];
      for (int index = start; index < start + degree; index++) {
        long value = first[index] + (subtract ? -second[index] : second[index] - prime);
        result[index] = value + (prime & (value >> 63));
      }
    }
    return new BfvCiphertext(result, left.level, ntt);
  }

  @Override
  public void close() {
    handle.close();
  }
}
