package io.blindsum.keyservices;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.util.StringJoiner;

/** What Vault said to one request: data, or a refusal. Not thread-safe. */
final class VaultAnswer {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String request;
  private final int status;
  private final JsonNode body;
  private final Redactor redactor;

  /** The request is described for messages, as "the request for PATH to Vault at ADDRESS". */
  VaultAnswer(String request, int status, byte[] body, Redactor redactor) {
    this.request = request;
    this.status = status;
    this.body = parse(body);
    this.redactor = redactor;
  }

  boolean refusesWith(String words) {
    return errors().contains(words);
  }

  /** A text in the answer's data. If there is none, throws a failure that says why. */
  String field(String name) {
    JsonNode value = body.path("data").path(name);
    if (status == 200 && value.isTextual()) {
      return value.asText();
    }
    String outcome;
    if (status / 100 == 3) {
      outcome =
          "was redirected, and the token follows no redirect. Point VAULT_ADDR at the active node";
    } else if (errors().isEmpty()) {
      outcome = "got an answer that is not the transit engine's";
    } else {
      outcome = "was refused: " + redactor.quote(errors());
    }
    throw new BlindsumException("%s %s (HTTP %s)".formatted(request, outcome, status));
  }

  private String errors() {
    StringJoiner errors = new StringJoiner("; ");
    body.path("errors").forEach(error -> errors.add(error.asText()));
    return errors.toString().replaceFirst("^1 error occurred:\\s+\\* ", "");
  }

  private static JsonNode parse(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (IOException e) {
      // A proxy's error page, say. The parser's message would quote it.
      return MissingNode.getInstance();
    }
  }
}
