package io.blindsum.seal;

import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.seal.internal.SealEngine;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/*
 * The ring's thread allocates the cell, packs the mask into it, and hashes and reduces the 98% of
 * the lanes that a value leaves alone. A write then touches only the first bytes and the last two
 * kilobytes. If the cell turns out to have another length, the lanes are copied.
 */
/** A fresh ciphertext in its stored form, ready to become one cell. Not thread-safe. */
final class PackedMask {
  private static final ThreadLocal<long[]> SCRATCH =
      ThreadLocal.withInitial(() -> new long[Lanes.ROWS * Lanes.DEGREE]);

  private final byte[] bytes;
  private final int lanesOffset;
  private final MessageDigest digest = Primitives.sha256();
  private long residue;
  private boolean used;

  /** Makes a new mask, where the summand of the cell that it will become is expected to start. */
  PackedMask(SealEngine engine, int summandOffset) {
    bytes = new byte[summandOffset + Lanes.LENGTH];
    lanesOffset = summandOffset;
    pack(engine.encryptZero(SCRATCH.get()));
  }

  /** Adds a ciphertext or a plaintext. That changes every lane, so the mask is packed again. */
  void add(long[] term, Residues arithmetic) {
    requireUnused();
    long[] residues = Lanes.unpack(bytes, lanesOffset, SCRATCH.get());
    arithmetic.addShifted(residues, term, 1, 0);
    arithmetic.reduce(residues);
    pack(residues);
  }

  /** Uses this mask up: adds at most {@link Lanes#DIGITS} digits to it and finishes the cell. */
  void write(int[] digits, LatticeParameters parameters, CheckLanes checks, CellDraft draft) {
    requireUnused();
    used = true;
    int start = draft.summandOffset();
    if (start == lanesOffset) {
      draft.adopt(bytes);
    } else {
      System.arraycopy(bytes, lanesOffset, draft.bytes(), start, Lanes.COUNT);
    }
    ByteBuffer cell = ByteBuffer.wrap(draft.bytes());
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
    Lanes.pack(residues, bytes, lanesOffset);
    digest.reset();
    digest.update(bytes, lanesOffset, Lanes.FIRST_DIGIT_LANE);
    residue =
        Mersenne61.of(ByteBuffer.wrap(bytes), lanesOffset, lanesOffset + Lanes.FIRST_DIGIT_LANE);
  }

  private void requireUnused() {
    if (used) {
      throw new IllegalStateException("A mask is used once");
    }
  }
}
