package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.blindsum.testing.FreePort;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A real Vault in development mode, with the transit engine at {@code transit}. */
final class DevVault implements AutoCloseable {
  static final String ROOT_TOKEN = "made-up-root-token";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = FreePort.find();
  private final LoopbackServer server;

  /** The configuration is added to that of development mode. */
  DevVault(Path home, String configuration) throws Exception {
    // Vault takes the next port too.
    FreePort.find();
    Path config = Files.writeString(home.resolve("vault.hcl"), "ui = false\n" + configuration);
    server =
        new LoopbackServer(
            home,
            port,
            System.getenv().getOrDefault("BLINDSUM_VAULT", "vault"),
            "server",
            "-dev",
            "-dev-no-store-token",
            "-dev-root-token-id=" + ROOT_TOKEN,
            "-dev-listen-address=127.0.0.1:" + port,
            "-config=" + config);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> Files.readString(home.resolve("server.log")).contains("Root Token"));
    write("sys/mounts/transit", Map.of("type", "transit"));
  }

  String address() {
    return "http://127.0.0.1:" + port;
  }

  /** The variables of a client with this token. */
  Map<String, String> environment(String token) {
    return Map.of("VAULT_ADDR", address(), "VAULT_TOKEN", token);
  }

  /** Creates a transit key, and returns its URI. */
  String newKey(String name) throws Exception {
    write("transit/keys/" + name, Map.of());
    return "vault:transit/" + name;
  }

  /** Creates a token that may update these paths and do nothing else. */
  String newToken(String... paths) throws Exception {
    StringBuilder rules = new StringBuilder();
    for (String path : paths) {
      rules.append("path \"%s\" { capabilities = [\"update\"] }\n".formatted(path));
    }
    String policy = String.join("-", paths).replace('/', '-');
    write("sys/policies/acl/" + policy, Map.of("policy", rules.toString()));
    return write(
            "auth/token/create", Map.of("policies", List.of(policy), "no_default_policy", true))
        .at("/auth/client_token")
        .asText();
  }

  JsonNode write(String path, Map<String, ?> fields) throws Exception {
    HttpResponse<String> response =
        send(request(path).POST(BodyPublishers.ofString(JSON.writeValueAsString(fields))));
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
    return JSON.readTree(response.body());
  }

  boolean has(String path) throws Exception {
    return send(request(path)).statusCode() == 200;
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(address() + "/v1/" + path))
        .header("X-Vault-Token", ROOT_TOKEN);
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return http.send(request.build(), BodyHandlers.ofString());
  }

  @Override
  public void close() {
    server.close();
  }
}
