package io.blindsum.cli.internal;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverExecutionException;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValueFactory;
import io.blindsum.core.BlindsumException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens the driver's own, unencrypted sessions with the settings of the command line. */
public final class DriverSessions {
  private static final String CONTACT_POINTS = "basic.contact-points";
  private static final List<String> FILE_SETTINGS =
      List.of(
          "advanced.ssl-engine-factory.truststore-path",
          "advanced.ssl-engine-factory.keystore-path");

  private DriverSessions() {}

  /**
   * Connects to Cassandra.
   *
   * @param file a config whose {@code datastax-java-driver} block overrides the defaults, if any
   * @param contacts {@code HOST:PORT} each; if there are any, they replace those of the config
   */
  public static CqlSession open(@Nullable Path file, List<String> contacts) {
    try {
      Config settings = settings(file, contacts);
      settings.getStringList(CONTACT_POINTS).forEach(ContactPoint::requireUsable);
      return CqlSession.builder()
          .withConfigLoader(new DefaultDriverConfigLoader(() -> settings, false))
          .build();
    } catch (ConfigException.Parse e) {
      // The parser's message quotes the text, which may be a password.
      throw new BlindsumException("The config is not valid HOCON: " + e.origin().description());
    } catch (ConfigException | IllegalArgumentException | IllegalStateException e) {
      throw new BlindsumException("The driver's settings are wrong: " + Failures.rootMessage(e), e);
    } catch (DriverExecutionException e) {
      throw new BlindsumException("The driver cannot start: " + Failures.rootMessage(e), e);
    }
  }

  public static Config settings(@Nullable Path file, List<String> contacts) {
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
