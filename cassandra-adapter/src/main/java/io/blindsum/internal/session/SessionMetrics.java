package io.blindsum.internal.session;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metrics.Metrics;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * Adds gauges named {@code SESSION.blindsum.*} to the driver's metric registry. Where the driver
 * has no metrics switched on, nothing is counted or timed. Thread-safe.
 */
final class SessionMetrics {
  private final CqlSession session;
  private final boolean enabled;
  private final LongAdder cellsSealed = new LongAdder();
  private final LongAdder sealNanos = new LongAdder();
  private final LongAdder cellsOpened = new LongAdder();
  private final LongAdder openNanos = new LongAdder();

  SessionMetrics(CqlSession session, LongSupplier ringDepth, LongSupplier cachedPlans) {
    this.session = session;
    this.enabled = session.getMetrics().isPresent();
    if (enabled) {
      register("cells-sealed", cellsSealed::sum);
      register("seal-nanos", sealNanos::sum);
      register("cells-opened", cellsOpened::sum);
      register("open-nanos", openNanos::sum);
      register("ring-depth", ringDepth);
      register("cached-plans", cachedPlans);
    }
  }

  long start() {
    return enabled ? System.nanoTime() : 0;
  }

  void sealed(long start) {
    count(cellsSealed, sealNanos, start);
  }

  void opened(long start) {
    count(cellsOpened, openNanos, start);
  }

  private void count(LongAdder cells, LongAdder nanos, long start) {
    if (enabled) {
      cells.increment();
      nanos.add(System.nanoTime() - start);
    }
  }

  private void register(String name, LongSupplier value) {
    MetricRegistry registry = session.getMetrics().map(Metrics::getRegistry).orElseThrow();
    String fullName = session.getName() + ".blindsum." + name;
    registry.remove(fullName);
    registry.register(fullName, (Gauge<Long>) value::getAsLong);
  }
}
