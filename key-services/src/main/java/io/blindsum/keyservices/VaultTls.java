package io.blindsum.keyservices;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.blindsum.core.BlindsumException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Whom to trust, and how to be known to a Vault that asks for a certificate.
 *
 * @param authorities none, to trust those that the JVM does
 * @param chain none, if the client has no certificate
 */
record VaultTls(List<Certificate> authorities, List<Certificate> chain, Optional<PrivateKey> key) {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([\\w+/=\\s]+)-----END");

  static VaultTls read(VaultEnvironment environment) {
    List<Certificate> authorities =
        certificatesAt(environment, "VAULT_CACERT")
            .or(
                () ->
                    environment
                        .variable("VAULT_CACERT_BYTES")
                        .map(pem -> certificates(pem, "VAULT_CACERT_BYTES")))
            .or(() -> certificatesAt(environment, "VAULT_CAPATH"))
            .orElse(List.of());
    List<Certificate> chain = certificatesAt(environment, "VAULT_CLIENT_CERT").orElse(List.of());
    Optional<String> key = pemAt(environment, "VAULT_CLIENT_KEY");
    if (key.isEmpty() != chain.isEmpty()) {
      throw new BlindsumException("VAULT_CLIENT_CERT and VAULT_CLIENT_KEY must be set together");
    }
    return new VaultTls(authorities, chain, key.map(pem -> privateKey(pem, chain.get(0))));
  }

  SSLContext context() {
    try {
      if (authorities.isEmpty() && key.isEmpty()) {
        return SSLContext.getDefault();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          key.isEmpty() ? null : keyManagers(key.get()),
          authorities.isEmpty() ? null : trustManagers(),
          null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new BlindsumException("TLS for Vault cannot be set up: " + e.getMessage(), e);
    }
  }

  /** Leaves out the key. */
  @Override
  public String toString() {
    return "VaultTls";
  }

  private TrustManager[] trustManagers() throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate authority : authorities) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private KeyManager[] keyManagers(PrivateKey own) throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    store.setKeyEntry("client", own, new char[0], chain.toArray(Certificate[]::new));
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static Optional<List<Certificate>> certificatesAt(
      VaultEnvironment environment, String variable) {
    return pemAt(environment, variable).map(pem -> certificates(pem, variable));
  }

  /** The text of the file that a variable names, or of all files in the directory. */
  private static Optional<String> pemAt(VaultEnvironment environment, String variable) {
    Optional<String> name = environment.variable(variable);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    StringBuilder pem = new StringBuilder();
    Path path = Path.of(name.get());
    try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
      for (Path file : files.filter(each -> !Files.isDirectory(each)).sorted().toList()) {
        pem.append(Files.readString(file, ISO_8859_1).strip()).append('\n');
      }
    } catch (IOException e) {
      // The variable may hold a key in place of its file's name.
      throw new BlindsumException("the file that " + variable + " names cannot be read");
    }
    return Optional.of(pem.toString());
  }

  private static List<Certificate> certificates(String pem, String variable) {
    String failure = variable + " must give certificates in PEM form";
    List<Certificate> certificates;
    try {
      certificates =
          List.copyOf(
              CertificateFactory.getInstance("X.509")
                  .generateCertificates(new ByteArrayInputStream(pem.getBytes(ISO_8859_1))));
    } catch (CertificateException e) {
      throw new BlindsumException(failure);
    }
    if (certificates.isEmpty()) {
      throw new BlindsumException(failure);
    }
    return certificates;
  }

  private static PrivateKey privateKey(String pem, Certificate certificate) {
    String failure =
        "VAULT_CLIENT_KEY must give the certificate's key in unencrypted PKCS#8 form, as"
            + " 'openssl pkcs8 -topk8 -nocrypt' writes it";
    Matcher key = PKCS8.matcher(pem);
    if (!key.find()) {
      throw new BlindsumException(failure);
    }
    try {
      return KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(key.group(1))));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new BlindsumException(failure);
    }
  }
}
