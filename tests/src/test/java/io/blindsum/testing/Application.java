package io.blindsum.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Starts a reader's program, which uses relative paths and the driver's default configuration. */
public final class Application {
  private Application() {}

  /** Describes a JVM in a directory, where {@code CqlSession.builder()} reaches the shared node. */
  public static ProcessBuilder in(Path directory, String classpath, String main)
      throws IOException {
    Files.writeString(
        directory.resolve("application.conf"),
        """
        datastax-java-driver {
          basic.contact-points = ["%s"]
          basic.load-balancing-policy.local-datacenter = datacenter1
          basic.request.timeout = 60s
          advanced {
            connection { connect-timeout = 60s, init-query-timeout = 60s }
            control-connection.timeout = 60s
            heartbeat.timeout = 60s
            metadata.schema { request-timeout = 60s, debouncer.window = 1ms }
            netty { admin-group.shutdown.quiet-period = 0, io-group.shutdown.quiet-period = 0 }
            netty.daemon = true
          }
        }
        """
            .formatted(SharedNode.contact()));
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            "." + File.pathSeparator + classpath,
            main)
        .directory(directory.toFile());
  }
}
