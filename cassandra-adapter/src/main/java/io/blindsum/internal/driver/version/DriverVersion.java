package io.blindsum.internal.driver.version;

import com.datastax.oss.driver.api.core.MavenCoordinates;
import com.datastax.oss.driver.api.core.Version;
import com.datastax.oss.driver.api.core.session.Session;
import com.datastax.oss.driver.internal.core.cql.DefaultPreparedStatement;
import io.blindsum.core.BlindsumException;
import java.util.Arrays;

/** Refuses a driver on which a later call would fail with a linkage error. Thread-safe. */
public final class DriverVersion {
  /** The first with vectors. */
  private static final Version OLDEST = Version.parse("4.17.0");

  /** Those of the constructor that our prepared statements call. ScyllaDB's fork has more. */
  private static final int PREPARED_STATEMENT_PARAMETERS = 23;

  private DriverVersion() {}

  /**
   * Checks the driver's version, and the internal class in which forks are known to differ.
   *
   * @throws BlindsumException with the driver that was found, and the one that is needed
   */
  public static void require() {
    MavenCoordinates driver = Session.OSS_DRIVER_COORDINATES;
    if (driver.getVersion().nextStable().compareTo(OLDEST) < 0) {
      throw unsupported(driver, "");
    }
    if (Arrays.stream(DefaultPreparedStatement.class.getConstructors())
        .noneMatch(each -> each.getParameterCount() == PREPARED_STATEMENT_PARAMETERS)) {
      throw unsupported(driver, ", which builds its prepared statements in another way");
    }
  }

  private static BlindsumException unsupported(MavenCoordinates driver, String difference) {
    return new BlindsumException(
        "Blindsum needs the Apache Cassandra Java driver %s or later, but the class path has %s:%s %s%s. Use org.apache.cassandra:java-driver-core 4.19 in its place"
            .formatted(
                OLDEST,
                driver.getGroupId(),
                driver.getArtifactId(),
                driver.getVersion(),
                difference));
  }
}
