package io.blindsum.internal.driver;

import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.metrics.MetricId;
import com.datastax.oss.driver.internal.core.metrics.MetricIdGenerator;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Puts gauges in the registry of the driver's Micrometer module, named and tagged as the driver's
 * own session metrics are. Thread-safe.
 */
final class MicrometerGauges implements SessionGauges.GaugeRegistry {
  private final MeterRegistry registry;
  private final MetricIdGenerator ids;

  MicrometerGauges(InternalDriverContext context) {
    this.registry =
        context.getMetricRegistry() instanceof MeterRegistry given ? given : Metrics.globalRegistry;
    this.ids = context.getMetricIdGenerator();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // meters with the same name and tags are equal
  public Runnable add(String name, LongSupplier value) {
    MetricId id = ids.sessionMetricId(() -> name);
    Tags tags = Tags.empty();
    for (Map.Entry<String, String> tag : id.getTags().entrySet()) {
      tags = tags.and(tag.getKey(), tag.getValue());
    }
    registry.removeByPreFilterId(new Meter.Id(id.getName(), tags, null, null, Meter.Type.GAUGE));
    Gauge gauge = Gauge.builder(id.getName(), value::getAsLong).tags(tags).register(registry);
    return () -> {
      if (registry.getMeters().stream().anyMatch(meter -> meter == gauge)) {
        registry.remove(gauge);
      }
    };
  }
}
