package io.blindsum.proxy.internal;

import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.internal.commands.AbstractCommand;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.internal.codec.KeyringWatcher;
import io.blindsum.internal.codec.PolicyCache;
import io.blindsum.policy.Policy;
import io.blindsum.proxy.internal.cluster.Upstream;
import io.blindsum.proxy.internal.server.ProxyServer;
import io.blindsum.proxy.internal.server.ServerSettings;
import io.blindsum.proxy.internal.statement.Logins;
import io.blindsum.proxy.internal.statement.MemoryLimits;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum proxy}. It runs until the JVM is told to end, or its thread is interrupted. */
@Command(
    name = "proxy",
    description = "Serve the encrypted tables to cqlsh and any driver, over the native protocol.",
    footer = {"%nExample:", "  blindsum proxy --contact 127.0.0.1:9042 --allow-anonymous"})
public final class ProxyCommand extends AbstractCommand {
  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      converter = AddressConverter.class,
      description =
          "Default: 127.0.0.1:9043. Any address but loopback needs TLS. Port 0 takes a free one.")
  private InetSocketAddress address = new AddressConverter().convert("127.0.0.1:9043");

  @Option(
      names = "--allow-anonymous",
      description = "Start on loopback although the cluster asks for no login.")
  private boolean allowAnonymous;

  @ArgGroup(exclusive = false)
  private @Nullable TlsOptions tls;

  @Option(
      names = "--advertise",
      paramLabel = "HOST:PORT",
      converter = AddressConverter.class,
      description = "Where clients reach the proxy, if that is a load balancer or a mapped port.")
  private @Nullable InetSocketAddress advertised;

  @Option(
      names = "--status",
      paramLabel = "HOST:PORT",
      converter = AddressConverter.class,
      description = "Serve /health and /metrics over HTTP there.")
  private @Nullable InetSocketAddress statusAddress;

  @Option(names = "--max-connections", paramLabel = "N", description = "Default: 2000.")
  private int connections = 2000;

  @Option(
      names = "--max-roles",
      paramLabel = "N",
      description = "How many roles may be logged in at once. Default: 32.")
  private int roles = 32;

  @Option(
      names = "--login-timeout",
      paramLabel = "SECONDS",
      description = "How long a new connection may take to log in. Default: 10.")
  private int loginSeconds = 10;

  @Override
  protected void run() {
    if (connections < 1 || roles < 1 || loginSeconds < 1) {
      throw streams.usageError(
          "--max-connections, --max-roles and --login-timeout must be at least 1.");
    } else if (!isLoopback() && tls == null) {
      throw streams.usageError(
          "The proxy speaks plaintext, and the database's administrator can make any role. So on an address other than loopback it needs --tls-cert, --tls-key and --tls-client-ca.");
    }
    ServerSettings settings =
        new ServerSettings(
            address,
            advertised,
            tls == null ? null : tls.context(),
            connections,
            Duration.ofSeconds(loginSeconds));
    Policy policy = connection.policy();
    MemoryLimits limits = new MemoryLimits(Runtime.getRuntime().maxMemory());
    try (StopSignal stop = new StopSignal();
        KeyringWatcher keys =
            KeyringWatcher.start(
                "proxy",
                connection.openKeyringSource(),
                keyring -> KeyringCheck.require(policy, keyring),
                problem -> streams.err().println("warning: " + problem));
        Upstream upstream =
            Upstream.connect(connection.driverSettings(), limits.result(), settings.loginTime());
        Logins logins = new Logins(upstream, policy, keys.engine, roles, limits);
        ProxyServer server = new ProxyServer(settings, upstream, logins)) {
      if (upstream.authenticator() == null && isLoopback() && !allowAnonymous) {
        throw new BlindsumException(
            "The cluster asks for no login, so every user of this machine could read the plaintext. Give the cluster passwords, or accept that with --allow-anonymous.");
      }
      PolicyCache.load(policy, keys.engine);
      server.metrics.gauge("key_version", () -> keys.engine.keyring().activeVersion());
      server.metrics.gauge("keyring_stale", () -> keys.problem().isPresent() ? 1 : 0);
      stop.arm(streams.ownsProcess());
      listen(server);
      stop.await();
      streams.err().println("Stopping.");
    }
  }

  private boolean isLoopback() {
    return address.getAddress().isLoopbackAddress();
  }

  private void listen(ProxyServer server) {
    String clients = NetUtil.toSocketAddressString(server.listen());
    if (statusAddress != null) {
      streams
          .out()
          .println(
              "Health and metrics on http://"
                  + NetUtil.toSocketAddressString(server.serveStatus(statusAddress)));
    }
    streams.out().println("Listening on " + clients);
    streams.out().flush();
  }
}
