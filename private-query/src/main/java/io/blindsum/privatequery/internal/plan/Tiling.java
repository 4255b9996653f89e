package io.blindsum.privatequery.internal.plan;

import java.util.List;

/**
 * Lays out a matrix-vector product in slots, by the diagonal method on square tiles. Immutable.
 *
 * <p>Slots that are {@link #stride} apart in a row form a <i>ring</i> of {@code side} places, and a
 * rotation by the stride turns every ring by one place. Each ring holds one block of the vector,
 * and yields that block's product with one tile. A short vector is repeated, so that its copies
 * meet different lines; a long one takes several ciphertexts, whose products are added.
 *
 * @param side 1, 16 or 256: a larger tile takes more rotations and gives a shorter response
 * @param entries the length of the vector
 */
record Tiling(int slots, int side, int entries) {
  static final List<Integer> SIDES = List.of(1, 16, 256);
  static final int MOST_BABY_STEPS = 16;

  int stride() {
    return slots / 2 / side;
  }

  /** The rotations of the vector that are kept. */
  int babySteps() {
    return Math.min(side, MOST_BABY_STEPS);
  }

  /** The rotations of sums that make up the rest of a full turn. */
  int giantSteps() {
    return side / babySteps();
  }

  /** The rings that one copy of the vector takes in one ciphertext. */
  int width() {
    return Math.min(Sizes.parts(entries, side), slots / side);
  }

  int copies() {
    return slots / side / width();
  }

  /** The ciphertexts that the vector takes. */
  int pieces() {
    return Sizes.parts(entries, width() * side);
  }

  /** The ciphertexts that the products of so many lines take. */
  int answers(long lines) {
    return Sizes.parts(lines, copies() * side);
  }

  /** The number of entries that one slot of an answer adds up. */
  int terms() {
    return side * pieces();
  }

  int slot(int ring, int place) {
    return ring / stride() * (slots / 2) + ring % stride() + stride() * (place % side);
  }

  /** The vector's entry at a place of a ring. It may lie past the end. */
  int entry(int piece, int ring, int place) {
    return (piece * width() + ring % width()) * side + place % side;
  }

  /** The line whose product gathers at a place of a ring. It may lie past the last. */
  int line(int answer, int ring, int place) {
    return (answer * copies() + ring / width()) * side + place;
  }

  /** The number of rings in use. */
  int rings() {
    return copies() * width();
  }
}
