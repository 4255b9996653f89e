package io.blindsum.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Files of statements, one a line, with line breaks and tabs written as escapes. */
final class Corpus {
  private Corpus() {}

  static List<String> read(String resource) {
    try (InputStream input = Corpus.class.getResourceAsStream(resource)) {
      return new String(input.readAllBytes(), UTF_8).lines().map(String::translateEscapes).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
