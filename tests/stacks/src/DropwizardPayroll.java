import com.codahale.metrics.MetricRegistry;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;

/** Also prints a gauge of Dropwizard's, and how many are left after closing. */
public class DropwizardPayroll {
  public static void main(String[] arguments) {
    System.setProperty("datastax-java-driver.advanced.metrics.session.enabled.0", "bytes-sent");
    Payroll.main(arguments);
    MetricRegistry registry;
    try (CqlSession session = EncryptedSession.builder().withPolicy(Payroll.CONFIG).build()) {
      session.execute("UPDATE " + arguments[0] + " SET name = 'Alan' WHERE id = 3");
      registry = session.getMetrics().orElseThrow().getRegistry();
      String name = session.getName() + ".blindsum.cells-sealed";
      System.out.println("sealed " + registry.getGauges().get(name).getValue());
    }
    System.out.println(
        "left " + registry.getGauges((name, any) -> name.contains("blindsum")).size());
  }
}
