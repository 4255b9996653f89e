package io.blindsum.privatequery.internal.cli;

import com.datastax.oss.driver.api.core.CqlSession;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.internal.Failures;
import io.blindsum.cli.internal.commands.AbstractCommand;
import io.blindsum.privatequery.Provider;
import io.blindsum.privatequery.PublicTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum serve}: the provider of private queries. It runs until it is stopped. */
@Command(
    name = "serve",
    description = "Answer private queries on plain tables. All that they hold becomes public.",
    footer = {"%nExample:", "  blindsum serve --table tpch.lineitem"})
public final class ServeCommand extends AbstractCommand {
  private static final String FREE_HEAP_OPTION = "MaxHeapFreeRatio";

  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--table",
      paramLabel = "KS.T",
      required = true,
      split = ",",
      description = "The tables to serve.")
  private List<String> tables = new ArrayList<>();

  @Option(names = "--port", paramLabel = "P", description = "Default: 8642. 0 takes a free one.")
  private int port = 8642;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Default: 127.0.0.1. Any but loopback needs TLS and a token.")
  private String bind = "127.0.0.1";

  @Option(
      names = "--tls-keystore",
      paramLabel = "FILE",
      description = "Serve HTTPS with the key and certificate of this PKCS #12 file.")
  private @Nullable Path keyStore;

  @Option(
      names = "--tls-password-file",
      paramLabel = "FILE",
      description = "That file's password. Default: BLINDSUM_TLS_PASSWORD.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "The token that analysts must present. Default: BLINDSUM_TOKEN, or none.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--refresh",
      paramLabel = "SECONDS",
      description = "The pause before the tables are read again; 0 for never. Default: 60.")
  private int refreshSeconds = 60;

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "Long queries that may wait or run, and as many short ones. Default: 16.")
  private @Nullable Integer queueLength;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "Refuse a query whose estimated time is longer. Default: 600.")
  private @Nullable Integer timeLimitSeconds;

  @Option(
      names = "--memory-limit",
      paramLabel = "MB",
      description =
          "Refuse a query whose estimated memory is more. Default: half the heap, up to 2048.")
  private @Nullable Integer memoryLimitMegabytes;

  @Option(
      names = "--key-store",
      paramLabel = "MB",
      description = "Memory for analysts' evaluation keys. Default: 512.")
  private @Nullable Integer keyStoreMegabytes;

  @Override
  protected void run() throws IOException {
    if (port < 0 || port > 65_535 || refreshSeconds < 0) {
      throw streams.usageError("--port must be 0 to 65535, and --refresh must not be negative.");
    }
    if (streams.ownsProcess()) {
      keepHeapSmall();
    }
    Provider.Builder builder = builder();
    // The address is checked now, since reading the tables may take minutes.
    builder.start().close();
    try (CqlSession session = connection.openPlain()) {
      tables.forEach(name -> builder.withTable(readAloud(session, name)));
      try (Provider provider = builder.start()) {
        streams.out().println("Serving on " + provider.uri());
        streams.out().flush();
        keepFresh(session, provider);
      }
    }
  }

  /**
   * Each operation leaves a ciphertext or two of garbage, for which the parallel collector would
   * grow the heap by gigabytes. This gives it the bound that the other collectors have by default.
   */
  private static void keepHeapSmall() {
    try {
      HotSpotDiagnosticMXBean jvm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      if (jvm.getVMOption(FREE_HEAP_OPTION).getOrigin() == VMOption.Origin.DEFAULT) {
        jvm.setVMOption(FREE_HEAP_OPTION, "70");
      }
    } catch (IllegalArgumentException ignored) {
      // This JVM has no such option, or the user's own options rule the value out.
    }
  }

  private Provider.Builder builder() throws IOException {
    Provider.Builder builder = Provider.builder().withAddress(new InetSocketAddress(bind, port));
    Credentials.token(tokenFile).ifPresent(builder::withToken);
    if (keyStore != null) {
      builder.withTls(Credentials.presenting(keyStore, passwordFile));
    }
    if (queueLength != null) {
      builder.withQueueLength(queueLength);
    }
    if (timeLimitSeconds != null) {
      builder.withTimeLimit(Duration.ofSeconds(timeLimitSeconds));
    }
    if (memoryLimitMegabytes != null) {
      builder.withMemoryLimitMegabytes(memoryLimitMegabytes);
    }
    if (keyStoreMegabytes != null) {
      builder.withKeyStoreMegabytes(keyStoreMegabytes);
    }
    return builder;
  }

  private PublicTable readAloud(CqlSession session, String name) {
    PublicTable table = PublicTable.read(session, name);
    streams.err().println("Read " + table.rows() + " rows of " + table.name() + ".");
    table
        .omittedColumns()
        .forEach(
            (column, reason) ->
                streams.err().printf("warning: %s is not served, because %s.%n", column, reason));
    return table;
  }

  /** Returns when the thread is interrupted. */
  private void keepFresh(CqlSession session, Provider provider) {
    try {
      while (true) {
        TimeUnit.SECONDS.sleep(refreshSeconds == 0 ? Long.MAX_VALUE : refreshSeconds);
        for (String name : tables) {
          try {
            provider.publish(PublicTable.read(session, name));
          } catch (RuntimeException e) {
            streams
                .err()
                .printf("warning: %s is served as last read. %s%n", name, Failures.describe(e));
          }
        }
      }
    } catch (InterruptedException stopped) {
      streams.err().println("Stopping.");
    }
  }
}
