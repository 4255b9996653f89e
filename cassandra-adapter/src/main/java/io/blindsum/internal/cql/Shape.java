package io.blindsum.internal.cql;

import org.jspecify.annotations.Nullable;

/**
 * A statement's text without the contents of its constants. Texts of one shape name the same
 * tables, so once the parser has found one of them plain, the others need no parsing.
 *
 * <p>This scan must agree with the lexer on where constants and quoted names start and end. It
 * therefore gives up on comments and {@code $$} strings, the only other things that can hide a
 * quote.
 */
public final class Shape {
  private static final int UUID_LENGTH = 36;

  private Shape() {}

  /** The shape of a text, or null if only the parser can tell. */
  public static @Nullable String of(String text) {
    int length = text.length();
    StringBuilder shape = new StringBuilder(Math.min(length, 256));
    int copied = 0;
    int i = 0;
    while (i < length) {
      char c = text.charAt(i);
      int end = i + 1;
      if (c == '\'' || c == '"') {
        // A doubled quote reads as two strings in a row, which hides the same characters.
        end = text.indexOf(c, i + 1) + 1;
        if (end == 0) {
          return null;
        } else if (c == '\'') {
          shape.append(text, copied, i).append("''");
          copied = end;
        }
      } else if (isWordPart(c)) {
        boolean uuid = isUuid(text, i);
        end = uuid ? i + UUID_LENGTH : endOfWord(text, i);
        if (uuid || isNumber(text, i, end)) {
          shape.append(text, copied, i).append(uuid ? "$u" : "$n");
          copied = end;
        }
      } else if (c == '$' || startsComment(text, i)) {
        return null;
      }
      i = end;
    }
    return shape.append(text, copied, length).toString();
  }

  private static boolean startsComment(String text, int i) {
    char c = text.charAt(i);
    char next = i + 1 < text.length() ? text.charAt(i + 1) : ' ';
    return (c == '-' && next == '-') || (c == '/' && (next == '/' || next == '*'));
  }

  private static int endOfWord(String text, int start) {
    int end = start + 1;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  /** Whether a word is all digits, or a blob. */
  private static boolean isNumber(String text, int start, int end) {
    boolean blob = text.startsWith("0x", start);
    for (int i = blob ? start + 2 : start; i < end; i++) {
      if (blob ? !isHex(text.charAt(i)) : !isDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isUuid(String text, int start) {
    int end = start + UUID_LENGTH;
    if (end > text.length() || (end < text.length() && isWordPart(text.charAt(end)))) {
      return false;
    }
    for (int i = 0; i < UUID_LENGTH; i++) {
      char c = text.charAt(start + i);
      if (i == 8 || i == 13 || i == 18 || i == 23 ? c != '-' : !isHex(c)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isWordPart(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }

  private static boolean isHex(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
