package io.blindsum.cli.internal;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverExecutionException;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValueFactory;
import io.blindsum.core.BlindsumException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the driver's own, unencrypted sessions with the settings of the command line. */
public final class DriverSessions {
  private static final String CONTACT_POINTS = "basic.contact-points";
  private static final String DATACENTER = "basic.load-balancing-policy.local-datacenter";
  private static final String TLS = "advanced.ssl-engine-factory.class";
  private static final List<String> FILE_SETTINGS =
      List.of(
          "advanced.ssl-engine-factory.truststore-path",
          "advanced.ssl-engine-factory.keystore-path");

  private DriverSessions() {}

  /**
   * The driver's settings.
   *
   * @param file a config whose {@code datastax-java-driver} block overrides the defaults, if any
   * @param contacts {@code HOST:PORT} each; if there are any, they replace those of the config
   */
  public static Config settings(@Nullable Path file, List<String> contacts) {
    return explained(() -> read(file, contacts));
  }

  /** Connects with the {@link #settings} of this config and these contacts. */
  public static CqlSession open(@Nullable Path file, List<String> contacts) {
    return open(settings(file, contacts), CqlSession.builder());
  }

  /**
   * Connects to Cassandra.
   *
   * @throws CannotConnectException if no node lets it in
   */
  public static CqlSession open(Config settings, CqlSessionBuilder builder) {
    return explained(
        () -> {
          settings.getStringList(CONTACT_POINTS).forEach(ContactPoint::requireUsable);
          return connect(settings, builder);
        });
  }

  private static <T> T explained(Supplier<T> step) {
    try {
      return step.get();
    } catch (ConfigException.Parse e) {
      // The parser's message quotes the text, which may be a password.
      throw new BlindsumException("The config is not valid HOCON: " + e.origin().description());
    } catch (ConfigException | IllegalArgumentException | IllegalStateException e) {
      throw new BlindsumException("The driver's settings are wrong: " + Failures.rootMessage(e), e);
    } catch (DriverExecutionException e) {
      throw new BlindsumException("The driver cannot start: " + Failures.rootMessage(e), e);
    }
  }

  private static CqlSession connect(Config settings, CqlSessionBuilder builder) {
    CqlSession session;
    try {
      session =
          builder.withConfigLoader(new DefaultDriverConfigLoader(() -> settings, false)).build();
    } catch (AllNodesFailedException e) {
      throw new CannotConnectException(
          ConnectionFailures.atFirstContact(e, settings.hasPath(TLS)), e);
    }
    // Every request would find no node, just as it does when all connections are lost.
    Collection<Node> nodes = session.getMetadata().getNodes().values();
    if (settings.hasPath(DATACENTER)
        && nodes.stream().allMatch(node -> node.getDistance() == NodeDistance.IGNORED)) {
      session.close();
      throw new CannotConnectException(
          "No node can be used: datastax-java-driver.%s is %s, and the nodes are in %s."
              .formatted(
                  DATACENTER,
                  settings.getString(DATACENTER),
                  nodes.stream().map(Node::getDatacenter).distinct().collect(joining(", "))),
          null);
    }
    return session;
  }

  private static Config read(@Nullable Path file, List<String> contacts) {
    ConfigParseOptions hocon = ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF);
    Config own =
        file == null
            ? ConfigFactory.empty()
            : ConfigFactory.parseFile(file.toFile(), hocon.setAllowMissing(false));
    Config settings =
        ConfigFactory.defaultOverrides()
            .withFallback(own)
            .withFallback(ConfigFactory.parseResources(DriverSessions.class, "driver.conf"))
            .withFallback(ConfigFactory.defaultReferenceUnresolved())
            .resolve()
            .getConfig(DefaultDriverConfigLoader.DEFAULT_ROOT_PATH);
    for (String key : FILE_SETTINGS) {
      if (file != null && settings.hasPath(key)) {
        String besideFile = file.resolveSibling(settings.getString(key)).toString();
        settings = settings.withValue(key, ConfigValueFactory.fromAnyRef(besideFile));
      }
    }
    return contacts.isEmpty()
        ? settings
        : settings.withValue(CONTACT_POINTS, ConfigValueFactory.fromIterable(contacts));
  }
}
