package io.blindsum.internal.cql;

import org.jspecify.annotations.Nullable;

/**
 * A statement's text without the contents of its constants. Texts of one shape name the same tables
 * and have their blob constants in the same places, so once the parser has found one of them plain,
 * the others need no parsing.
 *
 * <p>This scan must agree with the lexer on where constants and quoted names start and end. It
 * therefore gives up on comments and {@code $$} strings, the only other things that can hide a
 * quote.
 */
public final class StatementShape {
  private static final int UUID_LENGTH = 36;
  private static final int UUID_FIRST_GROUP = 8;

  private StatementShape() {}

  /** The shape of a text, or null if only the parser can tell. */
  public static @Nullable String of(String text) {
    // The shape is written over the text, which it never overtakes. A blob becomes one $, and any
    // other constant one quote.
    char[] chars = text.toCharArray();
    int written = 0;
    int i = 0;
    while (i < chars.length) {
      char c = chars[i];
      int end = i + 1;
      boolean constant = false;
      if (isWordPart(c)) {
        while (end < chars.length && isWordPart(chars[end])) {
          end++;
        }
        if (end - i == UUID_FIRST_GROUP && isUuid(chars, i)) {
          end = i + UUID_LENGTH;
          constant = true;
        } else {
          constant = isNumber(chars, i, end);
        }
      } else if (c == '\'' || c == '"') {
        // A doubled quote reads as two strings in a row, which hides the same characters.
        end = text.indexOf(c, end) + 1;
        if (end == 0) {
          return null;
        }
        constant = c == '\'';
      } else if (c == '$' || (end < chars.length && startsComment(c, chars[end]))) {
        return null;
      }
      if (constant) {
        boolean blob = c == '0' && end - i > 1 && chars[i + 1] == 'x';
        chars[written++] = blob ? '$' : '\'';
        i = end;
      }
      while (i < end) {
        chars[written++] = chars[i++];
      }
    }
    return new String(chars, 0, written);
  }

  private static boolean startsComment(char c, char next) {
    return (c == '-' && next == '-') || (c == '/' && (next == '/' || next == '*'));
  }

  /** Whether a word is all digits, or a blob. */
  private static boolean isNumber(char[] chars, int start, int end) {
    boolean blob = chars[start] == '0' && end - start > 1 && chars[start + 1] == 'x';
    for (int i = blob ? start + 2 : start; i < end; i++) {
      if (blob ? !isHex(chars[i]) : !isDigit(chars[i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean isUuid(char[] chars, int start) {
    int end = start + UUID_LENGTH;
    if (end > chars.length || (end < chars.length && isWordPart(chars[end]))) {
      return false;
    }
    for (int i = 0; i < UUID_LENGTH; i++) {
      char c = chars[start + i];
      boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
      if (dash ? c != '-' : !isHex(c)) {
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
