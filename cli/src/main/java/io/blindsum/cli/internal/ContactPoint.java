package io.blindsum.cli.internal;

import io.blindsum.core.BlindsumException;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A node's address as a user writes it: {@code HOST} or {@code HOST:PORT}, IPv6 in brackets. */
public record ContactPoint(String host, int port) {
  public static final int DEFAULT_PORT = 9042;

  private static final Pattern FORM =
      Pattern.compile("(\\[[^\\]]+]|[^:\\s\\[\\]]+)(?::([0-9]{1,5}))?");

  /** Lets picocli report a malformed address as wrong usage. */
  public static final class Converter implements ITypeConverter<ContactPoint> {
    @Override
    public ContactPoint convert(String text) {
      Matcher parts = FORM.matcher(text);
      if (parts.matches()) {
        int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
        if (port >= 1 && port <= 65_535) {
          return new ContactPoint(parts.group(1), port);
        }
      }
      throw new TypeConversionException("'" + text + "' is not HOST:PORT");
    }
  }

  /** The driver skips what it cannot resolve, and with nothing left would try the local host. */
  static void requireUsable(String hostAndPort) {
    int colon = hostAndPort.lastIndexOf(':');
    if (colon < 1 || !hostAndPort.substring(colon + 1).matches("[0-9]{1,5}")) {
      throw new BlindsumException("The contact point '" + hostAndPort + "' is not HOST:PORT.");
    }
    if (new InetSocketAddress(hostAndPort.substring(0, colon), 0).isUnresolved()) {
      throw new BlindsumException("Cannot reach Cassandra at " + hostAndPort + ": unknown host.");
    }
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
