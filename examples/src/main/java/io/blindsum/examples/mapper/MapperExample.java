package io.blindsum.examples.mapper;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import io.blindsum.EncryptedSession;
import io.blindsum.policy.Policy;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Set;

/** Takes the path of the configuration file. Only the session's builder knows of encryption. */
public final class MapperExample {
  private MapperExample() {}

  public static void main(String[] arguments) {
    Path config = Path.of(arguments[0]);
    try (CqlSession session =
        EncryptedSession.builder()
            .withPolicy(Policy.load(config))
            .withConfigLoader(DriverConfigLoader.fromPath(config))
            .build()) {
      session.execute(
          """
          CREATE TABLE IF NOT EXISTS patient (
            id int PRIMARY KEY, name text, born date, allergies set<text>, weight double)
          """);
      run(
          new ClinicMapperBuilder(session)
              .withDefaultKeyspace(session.getKeyspace().orElseThrow())
              .build()
              .patients());
    }
  }

  private static void run(PatientDao patients) {
    Patient ann = new Patient(1, "Ann", LocalDate.of(1980, 2, 29), Set.of("latex"), 61.5);
    patients.save(ann);
    patients.save(new Patient(2, "Bo", LocalDate.of(1975, 7, 1), Set.of(), 80.5));

    System.out.println(patients.find(1).toCompletableFuture().join());
    System.out.println("Updated from a stale weight: " + patients.updateIfWeighs(ann, 60));
    System.out.println("Mean weight: " + patients.meanWeight().getDouble(0));
  }
}
