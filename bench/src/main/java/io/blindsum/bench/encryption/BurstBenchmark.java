package io.blindsum.bench.encryption;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Paillier cells from a full ring. The masks are made while the clock is stopped. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 8)
@Measurement(iterations = 6)
@Fork(value = 1, jvmArgs = "-Xmx1g")
@State(Scope.Thread)
public class BurstBenchmark {
  private static final int BURST = 512;

  private final MeasuredColumn column =
      new MeasuredColumn("paillier", "direct", Map.of("ring-length", String.valueOf(BURST)));

  @Setup(Level.Iteration)
  public void awaitFullRing() throws InterruptedException {
    while (column.ringDepth() < BURST) {
      Thread.sleep(5);
    }
  }

  @Benchmark
  @OperationsPerInvocation(BURST)
  public void paillierBurst(Blackhole cells) {
    for (int i = 0; i < BURST; i++) {
      cells.consume(column.sealNext());
    }
  }

  @TearDown
  public void close() {
    column.close();
  }
}
