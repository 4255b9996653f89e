package io.blindsum.loader.internal.read;

import io.blindsum.loader.dialect.CsvDialect;

/**
 * How a text splits into fields.
 *
 * @param padded whether spaces after a separator are layout, as in {@code a, b, c}
 * @param skipLines how many lines at the top are not read at all
 */
public record Dialect(
    char separator, char quote, CsvDialect style, boolean padded, long skipLines) {
  /** Stands for "no separator" or "no quote". */
  public static final char NONE = '\0';

  /** Each line is one field. */
  static final Dialect LINES = new Dialect(NONE, NONE, CsvDialect.RFC4180, false, 0);

  Dialect skipping(long lines) {
    return new Dialect(separator, quote, style, padded, lines);
  }

  String describe() {
    return switch (separator) {
      case ',' -> "comma-separated";
      case ';' -> "semicolon-separated";
      case '\t' -> "tab-separated";
      case '|' -> "pipe-separated";
      case NONE -> "one column";
      default -> "separated by '" + separator + "'";
    };
  }
}
