package io.blindsum.cli;

import com.datastax.oss.driver.api.core.CqlSession;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A mixin for {@code --config} and {@code --contact}, which opens sessions. Not thread-safe. */
public final class ConnectionOptions extends ConfigOptions {
  @Option(
      names = "--contact",
      paramLabel = "HOST:PORT",
      split = ",",
      converter = Contact.Converter.class,
      description = "Cassandra nodes. Default: the config's, or else 127.0.0.1:9042.")
  private List<Contact> contacts = new ArrayList<>();

  /** Opens a session that encrypts nothing. It needs neither a keyring nor a config. */
  public CqlSession openPlain() {
    return DriverSessions.open(
        optionalConfigFile(), contacts.stream().map(Contact::toString).toList());
  }
}
