package io.blindsum.proxy.internal;

import io.blindsum.core.BlindsumException;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import picocli.CommandLine.Option;

/** The options that make the proxy demand TLS. They come together or not at all. */
final class TlsOptions {
  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      required = true,
      description = "The proxy's certificate and its chain, in PEM.")
  private Path certificate = Path.of("");

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      required = true,
      description = "That certificate's private key, in PEM (PKCS #8).")
  private Path key = Path.of("");

  @Option(
      names = "--tls-client-ca",
      paramLabel = "FILE",
      required = true,
      description = "The certificates that a client's must be signed by, in PEM.")
  private Path clientAuthorities = Path.of("");

  SslContext context() {
    try {
      return SslContextBuilder.forServer(certificate.toFile(), key.toFile())
          .trustManager(clientAuthorities.toFile())
          .clientAuth(ClientAuth.REQUIRE)
          .sslProvider(SslProvider.JDK)
          .protocols("TLSv1.3", "TLSv1.2")
          .build();
    } catch (IllegalArgumentException | SSLException e) {
      throw new BlindsumException(
          "Cannot set up TLS. "
              + e.getMessage()
              + ". Each file must be PEM, and the key an unencrypted \"BEGIN PRIVATE KEY\", as 'openssl pkey' writes it.",
          e);
    }
  }
}
