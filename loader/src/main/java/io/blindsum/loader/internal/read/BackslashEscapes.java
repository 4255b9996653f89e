package io.blindsum.loader.internal.read;

import io.blindsum.loader.dialect.CsvDialect;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Backslash escapes, which the CSV library lacks. As a reader, this hides each escaped quote,
 * separator and line end from the parser; {@link #unescape} then makes a field whole. Not
 * thread-safe.
 */
final class BackslashEscapes extends FilterReader {
  /** The hidden characters become these halves of surrogate pairs, which no decoder makes alone. */
  private static final char FIRST_STAND_IN = (char) 0xdc01;

  private static final Pattern CONTROL = Pattern.compile("\\\\(x[0-9a-f]{2}|.)", Pattern.DOTALL);

  private final CsvDialect style;
  private final String hidden;
  private boolean escaping;

  BackslashEscapes(Reader text, Dialect dialect) {
    super(text);
    style = dialect.style();
    hidden =
        style == CsvDialect.DSBULK
            ? "" + dialect.quote()
            : "" + dialect.quote() + dialect.separator() + "\n\r";
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int count = in.read(target, offset, length);
    for (int i = offset; i < offset + count; i++) {
      int index = escaping ? hidden.indexOf(target[i]) : -1;
      escaping = !escaping && target[i] == '\\';
      target[i] = index < 0 ? target[i] : (char) (FIRST_STAND_IN + index);
    }
    return count;
  }

  /** The text that a parsed field stands for. */
  String unescape(String field, boolean quoted) {
    String shown = field;
    for (int index = 0; index < hidden.length(); index++) {
      shown = shown.replace("\\" + (char) (FIRST_STAND_IN + index), "\\" + hidden.charAt(index));
    }
    return switch (style) {
      case CQLSH -> withControls(CONTROL.matcher(shown).replaceAll("$1"));
      case DSBULK ->
          quoted
              ? CONTROL
                  .matcher(shown)
                  .replaceAll(
                      escape ->
                          Matcher.quoteReplacement(
                              (hidden + '\\').contains(escape.group(1))
                                  ? escape.group(1)
                                  : escape.group()))
              : shown;
      default -> withControls(shown);
    };
  }

  private static String withControls(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(escape -> Matcher.quoteReplacement(character(escape.group(1))));
  }

  private static String character(String escape) {
    return switch (escape) {
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      default ->
          escape.length() == 3
              ? Character.toString(Integer.parseInt(escape.substring(1), 16))
              : escape;
    };
  }
}
