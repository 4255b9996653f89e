package io.blindsum.loader.internal.infer;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number exactly, as unscaled digits and a scale, and holds the last one read. Up to 18
 * digits it allocates nothing. Not thread-safe.
 *
 * <p>It takes a sign before the digits, a minus after them or accountants' brackets; thousands
 * marks, where they group the digits properly; and an exponent.
 */
final class Numeral {
  private static final int MAX_LENGTH = 1000;
  private static final int LONG_DIGITS = 18;

  private long unscaled;
  private @Nullable BigInteger large;
  private int digits;
  private int scale;
  private int trailingZeros;
  private boolean negative;
  private boolean marked;
  private boolean exponent;
  private boolean code;
  private boolean oddSign;

  /** Reads the range, whose decimal mark is a point or a comma. The other may mark thousands. */
  boolean read(char[] text, int from, int to, char decimalMark) {
    if (to - from > MAX_LENGTH || to <= from) {
      return false;
    }
    int start = from;
    int end = to;
    char first = text[start];
    negative = first == '-' || first == '\u2212';
    oddSign = false;
    if (negative || first == '+') {
      start++;
    } else if (first == '(' ? text[end - 1] == ')' : text[end - 1] == '-') {
      negative = true;
      oddSign = true;
      start += first == '(' ? 1 : 0;
      end--;
    }
    unscaled = 0;
    digits = 0;
    scale = 0;
    trailingZeros = 0;
    marked = false;
    exponent = false;
    int position = readWhole(text, start, end, decimalMark);
    if (position < 0) {
      return false;
    }
    boolean whole = position > start;
    code = whole && text[start] == '0' && position > start + 1;
    if (position < end && text[position] == decimalMark) {
      marked = true;
      while (++position < end && isDigit(text[position])) {
        push(text[position]);
        scale++;
      }
      if (scale == 0) {
        return false;
      }
    } else if (!whole) {
      return false;
    }
    code |= first == '+' && !marked && digits >= 8; // a telephone number
    if (position < end && !readExponent(text, position, end)) {
      return false;
    }
    large = digits > LONG_DIGITS ? collect(text, start, position) : null;
    unscaled = negative ? -unscaled : unscaled;
    return true;
  }

  /** Returns where the whole part ends, or -1 if its groups are wrong. */
  private int readWhole(char[] text, int start, int end, char decimalMark) {
    char groupMark = 0;
    int group = 0;
    int position = start;
    for (; position < end; position++) {
      char c = text[position];
      if (isDigit(c)) {
        push(c);
        group++;
      } else if (c == decimalMark || !isGroupMark(c)) {
        break;
      } else {
        // Indian numbers have inner groups of two, as in 12,34,567.
        boolean proper =
            groupMark == 0
                ? group >= 1 && group <= 3 && text[start] != '0'
                : c == groupMark && (group == 3 || (group == 2 && c == ','));
        if (!proper) {
          return -1;
        }
        marked |= c == '.' || c == ',';
        groupMark = c;
        group = 0;
      }
    }
    return groupMark == 0 || group == 3 ? position : -1;
  }

  private boolean readExponent(char[] text, int from, int end) {
    int position = from + 1;
    if ((text[from] != 'e' && text[from] != 'E') || position == end) {
      return false;
    }
    boolean down = text[position] == '-';
    position += down || text[position] == '+' ? 1 : 0;
    if (position == end || end - position > 3) {
      return false;
    }
    int power = 0;
    for (; position < end; position++) {
      if (!isDigit(text[position])) {
        return false;
      }
      power = 10 * power + text[position] - '0';
    }
    scale += down ? power : -power;
    exponent = true;
    return true;
  }

  private void push(char digit) {
    if (digits > 0 || digit != '0') {
      digits++;
    }
    unscaled = 10 * unscaled + digit - '0';
    trailingZeros = digit == '0' ? trailingZeros + 1 : 0;
  }

  private BigInteger collect(char[] text, int start, int end) {
    StringBuilder all = new StringBuilder(negative ? "-" : "");
    for (int i = start; i < end; i++) {
      if (isDigit(text[i])) {
        all.append(text[i]);
      }
    }
    return new BigInteger(all.toString());
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isGroupMark(char c) {
    return switch (c) {
      case ',', '.', ' ', '\'', '\u00a0', '\u2009', '\u202f', '\u2019' -> true;
      default -> false;
    };
  }

  /** Whether it holds a point or a comma, so that the decimal mark matters. */
  boolean isMarked() {
    return marked;
  }

  /** Whether it has a leading zero or looks like a telephone number. */
  boolean isCode() {
    return code;
  }

  /** Whether its sign is brackets or a trailing minus, which text can have too. */
  boolean hasOddSign() {
    return oddSign;
  }

  boolean isNegative() {
    return negative;
  }

  /** Whether {@link #unscaled} holds the digits. */
  boolean isCompact() {
    return large == null;
  }

  long unscaled() {
    return unscaled;
  }

  int scale() {
    return scale;
  }

  /** The decimal places that the value needs. */
  int neededScale() {
    return digits == 0 ? 0 : Math.max(0, scale - trailingZeros);
  }

  /** The decimal places that the writer meant: zeros before an exponent are only padding. */
  int writtenScale() {
    return exponent ? neededScale() : scale;
  }

  /** How many digits stand before the decimal mark. */
  int wholeDigits() {
    return digits == 0 ? 0 : Math.max(0, digits - scale);
  }

  BigDecimal toBigDecimal() {
    return large == null ? BigDecimal.valueOf(unscaled, scale) : new BigDecimal(large, scale);
  }
}
