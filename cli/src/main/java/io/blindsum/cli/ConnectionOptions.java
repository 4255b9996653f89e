package io.blindsum.cli;

import com.datastax.oss.driver.api.core.CqlSession;
import com.typesafe.config.Config;
import io.blindsum.EncryptedSession;
import io.blindsum.cli.internal.ContactPoint;
import io.blindsum.cli.internal.DriverSessions;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A mixin for {@code --config} and {@code --contact}, which opens sessions. Not thread-safe. */
public final class ConnectionOptions extends ConfigOptions {
  @Option(
      names = "--contact",
      paramLabel = "HOST:PORT",
      split = ",",
      converter = ContactPoint.Converter.class,
      description = "Cassandra nodes. Default: the config's, or else 127.0.0.1:9042.")
  private List<ContactPoint> contacts = new ArrayList<>();

  /** Opens a session under the config's policy. */
  public EncryptedSession openEncrypted() {
    return openEncrypted(policy());
  }

  /** Opens a session with the config's keyring, under a policy of the caller's. */
  public EncryptedSession openEncrypted(Policy policy) {
    KeyringSource keyring = openKeyringSource();
    return EncryptedSession.wrap(openPlain(), policy, keyring);
  }

  /** Opens a session that encrypts nothing. It needs neither a keyring nor a config. */
  public CqlSession openPlain() {
    return DriverSessions.open(driverSettings(), CqlSession.builder());
  }

  /** The driver's settings: the config's, with the nodes of {@code --contact}. */
  public Config driverSettings() {
    return DriverSessions.settings(
        optionalConfigFile(), contacts.stream().map(ContactPoint::toString).toList());
  }
}
