package io.blindsum.keyservices;

import java.util.ArrayList;
import java.util.List;

/** Makes a service's own words fit to show, though they may echo the request. Not thread-safe. */
final class Redactor {
  private static final int MOST_CHARACTERS = 500;

  private final List<String> secrets = new ArrayList<>();

  Redactor hiding(String secret) {
    if (!secret.isEmpty()) {
      secrets.add(secret);
    }
    return this;
  }

  /** The text without the secrets, on one line of limited length. */
  String quote(String text) {
    String shown = text;
    for (String secret : secrets) {
      shown = shown.replace(secret, "[hidden]");
    }
    shown = shown.replaceAll("[\\s\\p{Cc}]+", " ").strip();
    return shown.length() > MOST_CHARACTERS ? shown.substring(0, MOST_CHARACTERS) + "..." : shown;
  }
}
