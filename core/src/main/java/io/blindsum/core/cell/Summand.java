package io.blindsum.core.cell;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a cell adds to a sum: its value times 10^scale, as an integer or a vector. Immutable. */
public final class Summand {
  private final @Nullable BigInteger integer;
  private final double @Nullable [] vector;

  private Summand(@Nullable BigInteger integer, double @Nullable [] vector) {
    this.integer = integer;
    this.vector = vector;
  }

  public static Summand of(long value) {
    return of(BigInteger.valueOf(value));
  }

  public static Summand of(BigInteger value) {
    return new Summand(value, null);
  }

  public static Summand of(float[] elements) {
    double[] widened = new double[elements.length];
    Arrays.setAll(widened, i -> elements[i]);
    return new Summand(null, widened);
  }

  public static Summand of(double[] elements) {
    return new Summand(null, elements.clone());
  }

  public boolean isVector() {
    return vector != null;
  }

  /** Throws {@link IllegalStateException} for a vector. */
  public BigInteger integer() {
    if (integer == null) {
      throw new IllegalStateException("This summand is a vector");
    }
    return integer;
  }

  /** Returns a copy. Throws {@link IllegalStateException} for an integer. */
  public double[] vector() {
    if (vector == null) {
      throw new IllegalStateException("This summand is an integer");
    }
    return vector.clone();
  }

  /** 0 for an integer. */
  public int vectorLength() {
    return vector == null ? 0 : vector.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Summand that
        && Objects.equals(integer, that.integer)
        && Arrays.equals(vector, that.vector);
  }

  @Override
  public int hashCode() {
    return 31 * Objects.hashCode(integer) + Arrays.hashCode(vector);
  }

  /** Never shows the value. */
  @Override
  public String toString() {
    return isVector() ? "Summand[vector]" : "Summand[integer]";
  }
}
