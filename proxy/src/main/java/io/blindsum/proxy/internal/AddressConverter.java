package io.blindsum.proxy.internal;

import com.datastax.oss.driver.shaded.guava.common.net.HostAndPort;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code HOST:PORT}, with IPv6 in brackets, and resolves the host once. */
final class AddressConverter implements ITypeConverter<InetSocketAddress> {
  @Override
  @SuppressWarnings("UnusedException") // the message says it all
  public InetSocketAddress convert(String text) {
    try {
      HostAndPort parts = HostAndPort.fromString(text);
      if (!parts.getHost().isEmpty()) {
        return new InetSocketAddress(InetAddress.getByName(parts.getHost()), parts.getPort());
      }
    } catch (UnknownHostException e) {
      throw new TypeConversionException("the host of '" + text + "' is unknown");
    } catch (IllegalArgumentException | IllegalStateException noPort) {
      // Refused below.
    }
    throw new TypeConversionException("'" + text + "' is not HOST:PORT");
  }
}
