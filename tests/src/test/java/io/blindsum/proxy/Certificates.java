package io.blindsum.proxy;

import io.blindsum.testing.Commands;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Makes certificates with OpenSSL, as the manual does. */
record Certificates(Path directory) {
  private static final char[] PASSWORD = "store".toCharArray();

  /**
   * Makes NAME.pem and NAME.key, signed by an authority of that kind, or by itself if that is null.
   */
  Certificates make(String name, String authority) throws IOException, InterruptedException {
    openssl(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=%1$s -keyout %1$s.key -out %1$s.pem"
                .formatted(name)
            + (authority == null
                ? ""
                : " -CA %1$s.pem -CAkey %1$s.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
                    .formatted(authority)));
    openssl(
        "pkcs12 -export -in %1$s.pem -inkey %1$s.key -passout pass:store -out %1$s.p12"
            .formatted(name));
    return this;
  }

  private void openssl(String arguments) throws IOException, InterruptedException {
    Commands.finish(
            new ProcessBuilder(("openssl " + arguments).split(" ", -1))
                .directory(directory.toFile()))
        .succeeded();
  }

  Path file(String name) {
    return directory.resolve(name);
  }

  /** Trusts ca.pem, and presents this certificate, or none for null. */
  SSLContext presenting(String name) throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "ca",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(file("ca.pem")))));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(
        name == null ? trusted : KeyStore.getInstance(file(name + ".p12").toFile(), PASSWORD),
        PASSWORD);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
