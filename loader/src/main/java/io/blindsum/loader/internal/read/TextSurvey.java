package io.blindsum.loader.internal.read;

import static java.nio.charset.CodingErrorAction.REPLACE;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;

/**
 * What one pass over a file's characters shows.
 *
 * @param escapeLine the first line with a backslash before a backslash or a quote, or 0
 * @param hasEscapedQuote whether a backslash stands before a quote
 * @param rulesOutEscapes whether the text has what no writer of escapes gives: a backslash that
 *     starts none, or a quote that is doubled
 */
record TextSurvey(long escapeLine, boolean hasEscapedQuote, boolean rulesOutEscapes) {
  /** Stands for bytes that do not fit the encoding. No decoder makes it without its other half. */
  private static final char UNREADABLE = (char) 0xdc00;

  /**
   * Reads to the end.
   *
   * @throws BlindsumException if the bytes do not fit the charset, or a line is past the limit
   */
  static TextSurvey read(String name, InputStream bytes, Charset charset) throws IOException {
    // A decoder that throws drops the text before the fault, and with it the line's number.
    Reader text =
        new InputStreamReader(
            bytes,
            charset
                .newDecoder()
                .onMalformedInput(REPLACE)
                .onUnmappableCharacter(REPLACE)
                .replaceWith(String.valueOf(UNREADABLE)));
    long line = 1;
    long lineStart = 0;
    long position = 0;
    long escapeLine = 0;
    boolean escapedQuote = false;
    boolean noEscapes = false;
    char previous = 0;
    char earlier = 0;
    char[] buffer = new char[8192];
    for (int count; (count = text.read(buffer)) > 0; position += count) {
      for (int i = 0; i < count; i++) {
        char c = buffer[i];
        if (previous == '\\') {
          escapeLine = escapeLine == 0 && (c == '\\' || c == '"') ? line : escapeLine;
          escapedQuote |= c == '"';
          noEscapes |= Character.isLetterOrDigit(c) && "Nnrtx0".indexOf(c) < 0;
        } else if (previous == '"' && c == '"') {
          noEscapes |= Character.isLetterOrDigit(earlier) || earlier == '[' || earlier == '{';
        }
        if (c == '\n' || c == '\r') {
          line += c == '\n' && previous == '\r' ? 0 : 1;
          lineStart = position + i;
        } else if (c == UNREADABLE ? !Character.isHighSurrogate(previous) : c == 0 && line == 1) {
          throw undecodable(name, line, charset, c == 0);
        }
        earlier = previous;
        previous = previous == '\\' && c == '\\' ? ' ' : c;
      }
      if (position - lineStart > CsvRecords.RECORD_LIMIT) {
        throw CsvRecords.tooLong(name + ", line " + line);
      }
    }
    return new TextSurvey(escapeLine, escapedQuote, noEscapes);
  }

  private static BlindsumException undecodable(
      String name, long line, Charset charset, boolean zeros) {
    return new BlindsumException(
        "%s, line %d is not %s text. Name the file's encoding, as in --encoding windows-1252%s"
            .formatted(
                name,
                line,
                charset.name(),
                zeros ? " or, since it has zero bytes, --encoding UTF-16LE" : ""));
  }
}
