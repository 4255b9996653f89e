package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's gauges, in the registry that has the driver's own metrics. Each metrics library is
 * used by one class, which is loaded only if the driver uses that library. Thread-safe.
 */
public final class SessionGauges implements AutoCloseable {
  private static final String MICROMETER_MODULE =
      "com.datastax.oss.driver.internal.metrics.micrometer.";

  /** The registry of a metrics library. */
  interface GaugeRegistry {
    /**
     * Adds a gauge in place of any with its name, and returns what removes it. That leaves alone a
     * gauge which has taken its place.
     */
    Runnable add(String name, LongSupplier value);
  }

  private final @Nullable GaugeRegistry registry;
  private final List<Runnable> removals = new CopyOnWriteArrayList<>();

  public SessionGauges(CqlSession session) {
    this.registry = registryOf(session);
  }

  private static @Nullable GaugeRegistry registryOf(CqlSession session) {
    InternalDriverContext context = (InternalDriverContext) session.getContext();
    // With all its metrics off, the Micrometer module has an updater of the core's.
    Class<?> updater = context.getMetricsFactory().getSessionUpdater().getClass();
    if (updater.getName().startsWith(MICROMETER_MODULE)) {
      return new MicrometerGauges(context);
    }
    return session.getMetrics().isPresent() ? new DropwizardGauges(session) : null;
  }

  /** Whether anybody can read the gauges. */
  public boolean areOn() {
    return registry != null;
  }

  /** Adds the gauge {@code blindsum.NAME}, if the driver's metrics are on. */
  public void add(String name, LongSupplier value) {
    if (registry != null) {
      removals.add(registry.add("blindsum." + name, value));
    }
  }

  /** Removes the gauges, through which the registry would keep the session's keys in memory. */
  @Override
  public void close() {
    removals.forEach(Runnable::run);
    removals.clear();
  }
}
