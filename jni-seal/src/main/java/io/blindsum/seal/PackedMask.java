package io.blindsum.seal;

import io.blindsum.core.scheme.CellDraft;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/*
 * Packing a ciphertext, hashing it and reducing it modulo 2^61 - 1 take ten times as long as
 * copying it. All three are done here, on the ring's thread, for the 98% of the lanes that a value
 * leaves alone. A write is then one copy and work on the last two kilobytes.
 */
/** A fresh ciphertext in its stored form, ready to become one cell. Not thread-safe. */
final class PackedMask {
  private final byte[] lanes;
  private final MessageDigest digest = newDigest();
  private final long residue;
  private boolean used;

  PackedMask(long[] residues) {
    lanes = Lanes.pack(residues);
    digest.update(lanes, 0, Lanes.FIRST_DIGIT_LANE);
    residue = Mersenne61.of(ByteBuffer.wrap(lanes), 0, Lanes.FIRST_DIGIT_LANE);
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  /** Uses this mask up, and returns one that also holds a ciphertext or a plaintext. */
  PackedMask plus(long[] term, Residues arithmetic) {
    use();
    long[] residues = Lanes.unpack(lanes, 0);
    arithmetic.addShifted(residues, term, 1, 0);
    arithmetic.reduce(residues);
    return new PackedMask(residues);
  }

  /** Uses this mask up: adds at most {@link Lanes#DIGITS} digits to it and finishes the cell. */
  void write(int[] digits, LatticeParameters parameters, CheckLanes checks, CellDraft draft) {
    use();
    ByteBuffer cell = ByteBuffer.wrap(draft.bytes());
    int start = draft.summandOffset();
    cell.put(start, lanes);
    List<Long> primes = parameters.seal().primes();
    for (int row = 0; row < primes.size(); row++) {
      long prime = primes.get(row);
      for (int i = 0; i < digits.length; i++) {
        int lane = start + Lanes.offset(row, i);
        long scaled = (long) digits[i] << parameters.scaleBits();
        cell.putLong(lane, Math.floorMod(cell.getLong(lane) + scaled, prime));
      }
    }
    checks.write(cell, start);

    int rest = start + Lanes.FIRST_DIGIT_LANE;
    digest.update(draft.bytes(), rest, Lanes.RESIDUE - Lanes.FIRST_DIGIT_LANE);
    draft.seal(digest.digest());

    long whole = Mersenne61.of(cell, 0, start);
    whole = Mersenne61.join(whole, residue, Lanes.FIRST_DIGIT_LANE);
    whole = Mersenne61.join(whole, Mersenne61.of(cell, rest, cell.limit()), cell.limit() - rest);
    cell.putLong(start + Lanes.RESIDUE, Mersenne61.negate(whole));
  }

  private void use() {
    if (used) {
      throw new IllegalStateException("A mask is used once");
    }
    used = true;
  }
}
