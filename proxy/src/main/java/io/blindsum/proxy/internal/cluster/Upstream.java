package io.blindsum.proxy.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.driver.internal.core.context.NettyOptions;
import com.datastax.oss.driver.internal.core.control.ControlConnection;
import com.datastax.oss.driver.shaded.guava.common.primitives.Bytes;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import io.blindsum.cli.internal.DriverSessions;
import io.blindsum.core.BlindsumException;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The cluster behind the proxy. The proxy has no role of its own there. Thread-safe. */
public final class Upstream implements AutoCloseable {
  /** What the proxy relies on, whatever the config says. */
  private static final Config FIXED =
      ConfigFactory.parseString(
          """
      advanced.protocol.version = V4
      advanced.metadata.schema.enabled = true
      advanced.connection.max-requests-per-connection = 8192
      advanced.reconnect-on-init = false
      advanced.reconnection-policy { class = ExponentialReconnectionPolicy, base-delay = 1s, max-delay = 4s }
      advanced.session-leak.threshold = 0
      """);

  private static final String PASSWORD_AUTHENTICATOR =
      "org.apache.cassandra.auth.PasswordAuthenticator";
  private static final String VERSION = "advanced.protocol.version";
  private static final List<String> CONNECTING_TIMEOUTS =
      List.of("advanced.connection.connect-timeout", "advanced.connection.init-query-timeout");
  private static final String IO_THREADS = "advanced.netty.io-group.size";
  private static final String MAX_FRAME = "advanced.protocol.max-frame-length";

  private final Config settings;
  private final DriverThreads threads;

  /** One thread will do, since agreement on a change is agreement on those before it. */
  private final ExecutorService schemaWaits =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("blindsum-proxy-schema", true));

  private @Nullable String authenticator;

  private Upstream(Config settings) {
    this.settings = settings;
    this.threads = new DriverThreads(settings);
  }

  /**
   * Learns how the cluster logs clients in.
   *
   * @param driver the driver's settings, whose own login and keyspace are not used
   * @param resultBytes the largest frame to take from a node
   * @param loginTime how long a login may take, which one silent node must not use up
   * @throws BlindsumException if no node answers, or one takes any password
   */
  public static Upstream connect(Config driver, int resultBytes, Duration loginTime) {

    Config settings =
        FIXED
            .withFallback(driver)
            .withoutPath("advanced.auth-provider")
            .withoutPath("basic.session-keyspace")
            .withValue(
                MAX_FRAME,
                ConfigValueFactory.fromAnyRef(Math.min(resultBytes, driver.getBytes(MAX_FRAME))));
    for (String timeout : CONNECTING_TIMEOUTS) {
      long millis = Math.min(driver.getDuration(timeout).toMillis(), loginTime.toMillis() / 3);
      settings = settings.withValue(timeout, ConfigValueFactory.fromAnyRef(millis));
    }
    if (settings.getInt(IO_THREADS) == 0) {
      // The other cores are left to the engine's workers.
      settings =
          settings.withValue(
              IO_THREADS,
              ConfigValueFactory.fromAnyRef((Runtime.getRuntime().availableProcessors() + 1) / 2));
    }
    Upstream upstream = new Upstream(settings);
    try {
      upstream.authenticator = upstream.probe();
      return upstream;
    } catch (RuntimeException e) {
      upstream.close();
      throw e;
    }
  }

  /** Tries a login that cannot be right. */
  private @Nullable String probe() {
    AtomicReference<@Nullable String> named = new AtomicReference<>();
    byte[] token = ("\0blindsum-proxy-probe\0" + UUID.randomUUID()).getBytes(UTF_8);
    try {
      open(new LoginRelay(
              token,
              name -> {
                named.compareAndSet(null, name);
                return true;
              }))
          .close();
    } catch (LoginRejectedException expected) {
      return named.get();
    }
    if (named.get() != null) {
      throw new BlindsumException(
          "The cluster's "
              + named.get()
              + " lets the proxy in with a made-up password, so all clients would share one role. If the proxy's TLS certificate logs it in, use one that does not.");
    }
    return null;
  }

  /** The class that checks the cluster's logins, or null if it asks for none. */
  public @Nullable String authenticator() {
    return authenticator;
  }

  /** The threads for clients' connections too, which spares each request a change of threads. */
  public EventLoopGroup eventLoops() {
    return threads.ioEventLoopGroup();
  }

  /**
   * Connects as the role of a client's SASL response. It blocks.
   *
   * @throws LoginRejectedException if the cluster turns it down
   */
  public RoleSession logIn(byte[] token) {
    return open(new LoginRelay(token, name -> Objects.equals(name, authenticator)));
  }

  /** A token without what Cassandra ignores, so that one role cannot pass for many. */
  public byte[] normalized(byte[] token) {
    int first = Bytes.indexOf(token, (byte) 0);
    return first > 0 && PASSWORD_AUTHENTICATOR.equals(authenticator)
        ? Arrays.copyOfRange(token, first, token.length)
        : token;
  }

  private RoleSession open(LoginRelay login) {
    SchemaEvents events = new SchemaEvents();
    Config version5 = settings.withValue(VERSION, ConfigValueFactory.fromAnyRef("V5"));
    return new RoleSession(
        open(settings, login, events),
        events,
        () -> open(version5, login, new SchemaEvents()),
        schemaWaits);
  }

  private CqlSession open(Config config, LoginRelay login, SchemaEvents events) {
    CqlSessionBuilder builder =
        new CqlSessionBuilder() {
          @Override
          protected DriverContext buildContext(
              DriverConfigLoader loader, ProgrammaticArguments arguments) {
            return new DefaultDriverContext(loader, arguments) {
              @Override
              protected NettyOptions buildNettyOptions() {
                return threads;
              }

              @Override
              protected ControlConnection buildControlConnection() {
                return events.newControlConnection(this);
              }
            };
          }
        };
    try {
      return DriverSessions.open(config, builder.withAuthProvider(login));
    } catch (BlindsumException e) {
      throw LoginRelay.refusalIn(e).orElse(e);
    }
  }

  @Override
  public void close() {
    schemaWaits.shutdownNow();
    threads.shutDown();
  }
}
