import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import io.blindsum.EncryptedSession;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;

/** Also prints the gauges in the application's registry and in Micrometer's global one. */
public class MicrometerPayroll {
  public static void main(String[] arguments) {
    System.setProperty(
        "datastax-java-driver.advanced.metrics.factory.class", "MicrometerMetricsFactory");
    Payroll.main(arguments);
    System.out.println("with metrics off " + ours(Metrics.globalRegistry));
    String update = "UPDATE " + arguments[0] + " SET name = 'Alan' WHERE id = 3";

    MeterRegistry own = new SimpleMeterRegistry();
    CqlSession replaced = open("TaggingMetricIdGenerator", own);
    try (CqlSession session = open("TaggingMetricIdGenerator", own)) {
      replaced.close();
      session.execute(update);
      System.out.println("own " + ours(own));
      System.out.println(
          "sealed "
              + own.get("session.blindsum.cells-sealed").tag("session", "hr").gauge().value());
      System.out.println("timed " + (own.get("session.blindsum.seal-nanos").gauge().value() > 0));
    }
    System.out.println("left " + ours(own));

    Metrics.addRegistry(new SimpleMeterRegistry());
    try (CqlSession session = open("DefaultMetricIdGenerator", null)) {
      session.execute(update);
      System.out.println(
          "global " + Metrics.globalRegistry.get("hr.blindsum.cells-sealed").gauge().value());
    }
    System.out.println("left " + ours(Metrics.globalRegistry));
  }

  private static CqlSession open(String idGenerator, MeterRegistry registry) {
    return EncryptedSession.builder()
        .withPolicy(Payroll.CONFIG)
        .withMetricRegistry(registry)
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withString(DefaultDriverOption.SESSION_NAME, "hr")
                .withString(DefaultDriverOption.METRICS_ID_GENERATOR_CLASS, idGenerator)
                .withStringList(DefaultDriverOption.METRICS_SESSION_ENABLED, List.of("bytes-sent"))
                .build())
        .build();
  }

  private static long ours(MeterRegistry registry) {
    return registry.getMeters().stream()
        .filter(meter -> meter.getId().getName().contains("blindsum"))
        .count();
  }
}
