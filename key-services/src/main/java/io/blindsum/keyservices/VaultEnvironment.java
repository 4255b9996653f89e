package io.blindsum.keyservices;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The variables of Vault's own command. No message quotes a value. Thread-safe. */
final class VaultEnvironment {
  private final Map<String, String> variables;

  VaultEnvironment(Map<String, String> variables) {
    this.variables = Map.copyOf(variables);
  }

  /** The value of a variable that is set and not blank. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }

  /** The server's URL, with no slash at its end. */
  String address() {
    String name = variable("VAULT_AGENT_ADDR").isPresent() ? "VAULT_AGENT_ADDR" : "VAULT_ADDR";
    String address =
        variable(name)
            .orElseThrow(() -> new BlindsumException("set VAULT_ADDR to the address of Vault"));
    if (!isPlainUrl(address)) {
      throw new BlindsumException(
          name + " must be a URL such as https://HOST:8200, with no user, password or parameter");
    }
    return address.replaceFirst("/+$", "");
  }

  Optional<String> namespace() {
    return variable("VAULT_NAMESPACE").map(name -> headerValue(name, "VAULT_NAMESPACE"));
  }

  Optional<String> token() {
    return variable("VAULT_TOKEN")
        .map(token -> headerValue(token, "VAULT_TOKEN"))
        .or(this::storedToken);
  }

  private Optional<String> storedToken() {
    Path file = Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".vault-token");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(Files.readString(file, ISO_8859_1).strip())
          .filter(token -> !token.isEmpty())
          .map(token -> headerValue(token, file.toString()));
    } catch (IOException e) {
      throw new BlindsumException("Vault's token cannot be read from " + file, e);
    }
  }

  /** The HTTP client refuses these too, but quotes the value. */
  private static String headerValue(String value, String source) {
    if (!value.matches("[!-~]+")) {
      throw new BlindsumException(
          source
              + " has a space, a line break or a character outside ASCII, which Vault never uses");
    }
    return value;
  }

  private static boolean isPlainUrl(String address) {
    try {
      URI url = new URI(address);
      return address.matches("https?://[^@?#]+")
          && url.getHost() != null
          && url.getPort() <= 0xffff;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
