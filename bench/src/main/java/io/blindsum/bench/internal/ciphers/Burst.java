package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.cells.Sampler;
import io.blindsum.core.internal.cell.CellEngine;
import java.util.concurrent.Callable;

/** See {@link CellMakers#burst}. Not thread-safe. */
final class Burst implements Callable<Double> {
  private final CellMaker column;
  private final CellEngine engine;
  private final long[] values;

  Burst(CellMaker column, CellEngine engine, int ringLength) {
    this.column = column;
    this.engine = engine;
    this.values = Sampler.randomValues(ringLength, 1L << 32);
  }

  @Override
  public Double call() throws InterruptedException {
    if (engine.ringDepth() == 0) {
      column.encrypt(0); // The first cell starts the refill threads.
    }
    awaitFullRing();
    double micros = column.seconds(values) * 1e6 / values.length;
    awaitFullRing();
    return micros;
  }

  private void awaitFullRing() throws InterruptedException {
    while (engine.ringDepth() < values.length) {
      Thread.sleep(2);
    }
  }
}
