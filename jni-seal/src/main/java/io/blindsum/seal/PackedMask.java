package io.blindsum.seal;

import io.blindsum.core.scheme.CellDraft;
import io.blindsum.seal.internal.SealEngine;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Consumer;

/*
 * Packing a ciphertext, hashing it and reducing it modulo 2^61 - 1 take ten times as long as
 * copying it. All three are done here, on the ring's thread, for the 98% of the lanes that a value
 * leaves alone. A write is then one copy and work on the last two kilobytes.
 */
/** A fresh ciphertext in its stored form, ready to become one cell. Not thread-safe. */
final class PackedMask {
  private static final ThreadLocal<long[]> SCRATCH =
      ThreadLocal.withInitial(() -> new long[Lanes.ROWS * Lanes.DEGREE]);

  private final byte[] lanes;
  private final MessageDigest digest = newDigest();
  private final Consumer<byte[]> recycler;
  private long residue;
  private boolean used;

  /** Makes a new mask in an array, which goes to the recycler when the mask has been used. */
  PackedMask(SealEngine engine, byte[] lanes, Consumer<byte[]> recycler) {
    this.lanes = lanes;
    this.recycler = recycler;
    pack(engine.encryptZero(SCRATCH.get()));
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  /** Adds a ciphertext or a plaintext. That changes every lane, so the mask is packed again. */
  void add(long[] term, Residues arithmetic) {
    requireUnused();
    long[] residues = Lanes.unpack(lanes, 0, SCRATCH.get());
    arithmetic.addShifted(residues, term, 1, 0);
    arithmetic.reduce(residues);
    pack(residues);
  }

  /** Uses this mask up: adds at most {@link Lanes#DIGITS} digits to it and finishes the cell. */
  void write(int[] digits, LatticeParameters parameters, CheckLanes checks, CellDraft draft) {
    requireUnused();
    used = true;
    ByteBuffer cell = ByteBuffer.wrap(draft.bytes());
    int start = draft.summandOffset();
    cell.put(start, lanes);
    recycler.accept(lanes);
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

  private void pack(long[] residues) {
    Lanes.pack(residues, lanes);
    digest.reset();
    digest.update(lanes, 0, Lanes.FIRST_DIGIT_LANE);
    residue = Mersenne61.of(ByteBuffer.wrap(lanes), 0, Lanes.FIRST_DIGIT_LANE);
  }

  private void requireUnused() {
    if (used) {
      throw new IllegalStateException("A mask is used once");
    }
  }
}
