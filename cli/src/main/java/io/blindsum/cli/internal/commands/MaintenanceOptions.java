package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.Streams;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.maintenance.Maintenance;
import io.blindsum.maintenance.ScanLimits;
import io.blindsum.policy.Policy;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin with the connection and the pace of a job. */
final class MaintenanceOptions {
  private static final int MOST_REQUESTS = 256;

  @Mixin private Streams streams = new Streams();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "The most requests in flight. Default: 16.")
  private int concurrency = 16;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "The most rows in a second. Default: no limit.")
  private @Nullable Integer rate;

  /** Connects, does the work and closes all that it opened. */
  <T> T run(ConsistencyLevel consistency, Function<Maintenance, T> work) {
    if (concurrency < 1 || concurrency > MOST_REQUESTS) {
      throw streams.usageError("--concurrency must be from 1 to " + MOST_REQUESTS + ".");
    } else if (rate != null && rate < 1) {
      throw streams.usageError("--rate must be 1 or more.");
    }
    ScanLimits limits = new ScanLimits(consistency, concurrency, rate == null ? 0 : rate);
    Policy policy = connection.policy();
    KeyringSource keyring = connection.openKeyringSource();
    try (CqlSession session = connection.openPlain();
        Maintenance job =
            Maintenance.open(session, policy, keyring, limits, new MaintenanceReporter(streams))) {
      return work.apply(job);
    }
  }
}
