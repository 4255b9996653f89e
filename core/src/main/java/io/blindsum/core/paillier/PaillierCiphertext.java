package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A number modulo n², which any textbook Paillier with g = n + 1 decrypts. Immutable. */
public final class PaillierCiphertext {
  private final BigInteger value;
  private volatile @Nullable Prepared prepared;

  private record Prepared(PaillierKey key, List<SquareModulus.FactorRow> parts) {}

  public PaillierCiphertext(BigInteger value) {
    if (value.signum() <= 0) {
      throw new BlindsumException("A Paillier ciphertext is a positive number");
    }
    this.value = value;
  }

  public BigInteger value() {
    return value;
  }

  /** This number in the form that multiplies quickly, kept because cache entries are used often. */
  List<SquareModulus.FactorRow> factors(PaillierKey key) {
    Prepared known = prepared;
    if (known == null || !known.key().equals(key)) {
      known =
          new Prepared(
              key,
              key.parts().stream()
                  .map(
                      part ->
                          part.products()
                              .subsets(
                                  SquareModulus.Factor.of(value, part.root(), key.arithmetic()),
                                  List.of()))
                  .toList());
      prepared = known;
    }
    return known.parts();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PaillierCiphertext that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }
}
