package io.blindsum.bench.lattice;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellEngine;
import io.blindsum.core.cell.ColumnCipher;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SplittableRandom;

/** A bigint column with an engine of its own, which times whole cells. Not thread-safe. */
final class TimedColumn implements AutoCloseable {
  /** Values have up to nine digits, like the papers' trade volumes. */
  static final long VALUE_BOUND = 1_000_000_000;

  private final CellEngine engine = CellEngine.create(Keyring.generate());
  private final SplittableRandom values = new SplittableRandom(1);
  private final ColumnCipher cipher;
  private final int masks;

  /** With no masks in its ring, the column does all of its work on the caller's thread. */
  TimedColumn(String scheme, String encoder, int masks) {
    this.masks = masks;
    cipher =
        engine.column(
            ColumnSpec.builder("bench.lattice.value", "bigint")
                .fixedLength(Long.BYTES)
                .summable(scheme, encoder, 0)
                .options(Map.of("ring-length", Integer.toString(masks)))
                .build());
    seal(VALUE_BOUND);
  }

  /** Returns the microseconds a cell. The ring is full before, and again afterwards. */
  double microsToSeal(int cells) throws InterruptedException {
    awaitFullRing();
    long value = 0;
    ByteBuffer cell = ByteBuffer.allocate(0);
    long start = System.nanoTime();
    for (int i = 0; i < cells; i++) {
      value = values.nextLong(VALUE_BOUND);
      cell = seal(value);
    }
    double micros = (System.nanoTime() - start) / 1e3 / cells;
    if (cipher.open(cell).getLong() != value || decrypt(new BigInteger(cell.array())) != value) {
      throw new BlindsumException("A cell of " + cipher.spec() + " holds the wrong value.");
    }
    awaitFullRing();
    return micros;
  }

  double microsToOpen(int times) {
    ByteBuffer cell = seal(1);
    long start = System.nanoTime();
    for (int i = 0; i < times; i++) {
      cipher.open(cell);
    }
    return (System.nanoTime() - start) / 1e3 / times;
  }

  double microsToDecryptSum(int times) {
    BigInteger sum = new BigInteger(seal(1).array());
    long start = System.nanoTime();
    for (int i = 0; i < times; i++) {
      decrypt(sum);
    }
    return (System.nanoTime() - start) / 1e3 / times;
  }

  long cellBytes() {
    return seal(1).remaining();
  }

  private ByteBuffer seal(long value) {
    return cipher.seal(ByteBuffer.allocate(Long.BYTES).putLong(0, value), Summand.of(value));
  }

  private long decrypt(BigInteger sum) {
    Folding folding = cipher.folding(cipher.currentHeader()).orElseThrow();
    return ((Folding.NativeSum) folding).decrypt(sum, 1).integer().longValueExact();
  }

  private void awaitFullRing() throws InterruptedException {
    while (engine.ringDepth() < masks) {
      Thread.sleep(2);
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
