package io.blindsum.keyservices;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.blindsum.core.BlindsumException;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Sends requests to Vault's HTTP API. An interrupt ends one and its connection. Thread-safe. */
final class VaultClient {
  private static final int MOST_BYTES = 1 << 20;

  // Java 17 cannot close a client and its thread, so wrappers share one while its certificates
  // last.
  private static @Nullable HttpClient shared;
  private static @Nullable VaultTls sharedTls;

  private final VaultEnvironment environment;
  private final String address;

  VaultClient(VaultEnvironment environment) {
    this.environment = environment;
    this.address = environment.address();
  }

  /** The token and the certificates are read for each request, since an agent may renew them. */
  VaultAnswer post(String path, Map<String, String> fields, Redactor redactor) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    fields.forEach(json::put);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + "/v1/" + path))
            .header("Content-Type", "application/json")
            .header("X-Vault-Request", "true")
            .POST(BodyPublishers.ofString(json.toString()));
    environment.namespace().ifPresent(name -> request.header("X-Vault-Namespace", name));
    String description = "the request for " + path + " to " + this;
    Optional<String> token = environment.token();
    if (token.isPresent()) {
      redactor.hiding(token.get());
      request.header("X-Vault-Token", token.get());
    } else {
      // A Vault Proxy adds its own.
      description += ", for which neither VAULT_TOKEN nor ~/.vault-token had a token,";
    }
    return send(request.build(), description, redactor);
  }

  private VaultAnswer send(HttpRequest request, String description, Redactor redactor) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    Future<HttpResponse<Void>> response =
        client(VaultTls.read(environment))
            .sendAsync(
                request,
                BodyHandlers.ofByteArrayConsumer(
                    part -> part.ifPresent(bytes -> append(body, bytes))));
    try {
      int status = response.get().statusCode();
      return new VaultAnswer(description, status, body.toByteArray(), redactor);
    } catch (ExecutionException e) {
      String reason =
          body.size() > MOST_BYTES ? "the answer is too long" : NetworkFailures.describe(e);
      throw new BlindsumException(description + " failed: " + redactor.quote(reason));
    } catch (InterruptedException e) {
      response.cancel(true);
      Thread.currentThread().interrupt();
      throw new BlindsumException(description + " was interrupted");
    }
  }

  private static void append(ByteArrayOutputStream body, byte[] bytes) {
    body.writeBytes(bytes);
    if (body.size() > MOST_BYTES) {
      throw new IllegalStateException("The answer is too long");
    }
  }

  private static synchronized HttpClient client(VaultTls tls) {
    if (shared == null || !tls.equals(sharedTls)) {
      shared =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NEVER)
              .sslContext(tls.context())
              .build();
      sharedTls = tls;
    }
    return shared;
  }

  @Override
  public String toString() {
    return "Vault at " + address;
  }
}
