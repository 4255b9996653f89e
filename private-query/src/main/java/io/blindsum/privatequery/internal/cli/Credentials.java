package io.blindsum.privatequery.internal.cli;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads tokens and TLS material from files or the environment, never from an argument. */
final class Credentials {
  private Credentials() {}

  static Optional<String> token(@Nullable Path file) throws IOException {
    return secret(file, "BLINDSUM_TOKEN");
  }

  /** Returns a context that presents the key and the certificate of a PKCS #12 file. */
  static SSLContext presenting(Path keyStore, @Nullable Path passwordFile) throws IOException {
    char[] password = secret(passwordFile, "BLINDSUM_TLS_PASSWORD").orElse("").toCharArray();
    try (InputStream in = Files.newInputStream(keyStore)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(in, password);
      boolean hasKey = false;
      for (String alias : Collections.list(store.aliases())) {
        hasKey |= store.isKeyEntry(alias);
      }
      if (!hasKey) {
        throw new BlindsumException(keyStore + " holds no private key.");
      }
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (NoSuchFileException e) {
      throw e;
    } catch (GeneralSecurityException | IOException e) {
      throw new BlindsumException("Cannot open " + keyStore + ": " + e.getMessage(), e);
    }
  }

  /** Returns a context that trusts only the certificates of a PEM file. */
  static SSLContext trusting(Path certificates) throws IOException {
    try (InputStream in = Files.newInputStream(certificates)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("trusted" + store.size(), one);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new BlindsumException(certificates + " holds no certificates: " + e.getMessage(), e);
    }
  }

  private static Optional<String> secret(@Nullable Path file, String variable) throws IOException {
    return file == null
        ? Optional.ofNullable(System.getenv(variable)).filter(value -> !value.isEmpty())
        : Optional.of(Files.readString(file).lines().findFirst().orElse(""));
  }
}
