package io.blindsum.bench.internal.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlSession;
import com.typesafe.config.ConfigFactory;
import io.blindsum.cli.internal.DriverSessions;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A server in a process of its own, which has printed where it listens. */
record ListeningProcess(Process process, String contact) implements AutoCloseable {
  static final String LISTENING = "Listening on ";

  static ListeningProcess start(ProcessBuilder program) throws IOException {
    Process process = program.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String line =
        process
            .inputReader(UTF_8)
            .lines()
            .filter(each -> each.startsWith(LISTENING))
            .findFirst()
            .orElseThrow(
                () -> new IOException(program.command().get(0) + " ended before it listened"));
    return new ListeningProcess(process, line.substring(LISTENING.length()));
  }

  /** Opens a plain session in protocol v4, which is the newest that the proxy has. */
  CqlSession newSession(int connections) {
    return DriverSessions.open(
        ConfigFactory.parseMap(
                Map.of(
                    "advanced.protocol.version",
                    "V4",
                    "advanced.connection.pool.local.size",
                    connections))
            .withFallback(DriverSessions.settings(null, List.of(contact))),
        CqlSession.builder());
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
