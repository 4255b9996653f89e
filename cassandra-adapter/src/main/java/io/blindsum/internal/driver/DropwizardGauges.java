package io.blindsum.internal.driver;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import com.datastax.oss.driver.api.core.CqlSession;
import java.util.function.LongSupplier;

/** Puts gauges in the driver's Dropwizard registry, under the session's name. Thread-safe. */
final class DropwizardGauges implements SessionGauges.GaugeRegistry {
  private final MetricRegistry registry;
  private final String sessionName;

  DropwizardGauges(CqlSession session) {
    this.registry = session.getMetrics().orElseThrow().getRegistry();
    this.sessionName = session.getName();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // another session's gauge may have the same name
  public Runnable add(String name, LongSupplier value) {
    String fullName = sessionName + "." + name;
    Gauge<Long> gauge = value::getAsLong;
    registry.remove(fullName);
    registry.register(fullName, gauge);
    return () -> registry.removeMatching((anyName, metric) -> metric == gauge);
  }
}
