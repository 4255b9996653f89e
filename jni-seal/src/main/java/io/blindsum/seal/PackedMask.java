package io.blindsum.seal;

import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.internal.ScratchPool.Loan;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.seal.internal.SealEngine;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/*
 * The ring's thread allocates the cell, packs the mask into it, and hashes and reduces the lanes
 * that a value leaves alone, over 90% of them. A write then touches only the first bytes and the
 * lanes of the digits. If the cell turns out to have another length, the lanes are copied.
 */
/** A fresh ciphertext in its stored form, ready to become one cell. Not thread-safe. */
final class PackedMask {
  private final Lanes lanes;
  private final ScratchPool<long[]> scratch;
  private final byte[] bytes;
  private final int lanesOffset;
  private final MessageDigest digest = Primitives.sha256();
  private long residue;
  private boolean used;

  /** Makes a new mask, where the summand of the cell that it will become is expected to start. */
  PackedMask(SealEngine engine, Lanes lanes, ScratchPool<long[]> scratch, int summandOffset) {
    this.scratch = scratch;
    this.lanes = lanes;
    bytes = new byte[summandOffset + lanes.length()];
    lanesOffset = summandOffset;
    try (Loan<long[]> loan = scratch.borrow()) {
      pack(engine.encryptZero(loan.item()));
    }
  }

  /** Adds a ciphertext or a plaintext. That changes every lane, so the mask is packed again. */
  void add(long[] term, Residues arithmetic) {
    requireUnused();
    try (Loan<long[]> loan = scratch.borrow()) {
      long[] residues = lanes.unpack(bytes, lanesOffset, loan.item());
      arithmetic.addShifted(residues, term, 1, 0);
      arithmetic.reduce(residues);
      pack(residues);
    }
  }

  /** Uses this mask up: adds digits to its lowest coefficients and finishes the cell. */
  void write(long[] digits, LatticeParameters parameters, CheckLanes checks, CellDraft draft) {
    requireUnused();
    used = true;
    int start = draft.summandOffset();
    if (start == lanesOffset) {
      draft.adopt(bytes);
    } else {
      System.arraycopy(bytes, lanesOffset, draft.bytes(), start, lanes.checksOffset());
    }
    ByteBuffer cell = ByteBuffer.wrap(draft.bytes());
    List<Long> primes = parameters.seal().primes();
    for (int row = 0; row < primes.size(); row++) {
      long prime = primes.get(row);
      for (int i = 0; i < digits.length; i++) {
        int lane = start + lanes.offset(row, i);
        long scaled = digits[i] << parameters.scaleBits();
        cell.putLong(lane, Math.floorMod(cell.getLong(lane) + scaled, prime));
      }
    }
    checks.write(cell, start + lanes.checksOffset());

    int rest = start + lanes.digitsOffset();
    int trailer = start + lanes.checksOffset() + CheckLanes.RESIDUE;
    digest.update(draft.bytes(), rest, trailer - rest);
    draft.seal(digest.digest());

    long whole = Mersenne61.of(cell, 0, start);
    whole = Mersenne61.join(whole, residue, lanes.digitsOffset());
    whole = Mersenne61.join(whole, Mersenne61.of(cell, rest, cell.limit()), cell.limit() - rest);
    cell.putLong(trailer, Mersenne61.negate(whole));
  }

  private void pack(long[] residues) {
    lanes.pack(residues, bytes, lanesOffset);
    digest.reset();
    digest.update(bytes, lanesOffset, lanes.digitsOffset());
    residue =
        Mersenne61.of(ByteBuffer.wrap(bytes), lanesOffset, lanesOffset + lanes.digitsOffset());
  }

  private void requireUnused() {
    if (used) {
      throw new IllegalStateException("A mask is used once");
    }
  }
}
