package io.blindsum.seal;

/**
 * A CKKS or BGV encryption of an integer. Immutable, and held on the Java heap.
 *
 * <p>Beside its residues the object tracks bounds on its noise and on the size of its value, so it
 * is meant for the machine that made it.
 */
public final class LatticeCiphertext {
  private final LatticeParameters parameters;
  private final long[] residues;
  private final Bounds bounds;

  LatticeCiphertext(LatticeParameters parameters, long[] residues, Bounds bounds) {
    this.parameters = parameters;
    this.residues = residues;
    this.bounds = bounds;
  }

  /** Returns a copy of what a server would see, by polynomial, then prime, then coefficient. */
  public long[] residues() {
    return residues.clone();
  }

  /** Returns the residues themselves, which must not be changed, to a scheme that can use them. */
  long[] residuesFor(LatticeParameters expected) {
    if (parameters != expected) {
      throw new IllegalArgumentException(
          "A " + parameters + " ciphertext was given to " + expected);
    }
    return residues;
  }

  Bounds bounds() {
    return bounds;
  }

  @Override
  public String toString() {
    return parameters + " ciphertext";
  }
}
