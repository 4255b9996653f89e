package io.blindsum.loader.internal.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number exactly, as unscaled digits and a scale, and holds the last one read. Up to 18
 * digits it allocates nothing. Not thread-safe.
 *
 * <p>It takes {@link Affixes}; thousands marks, where they group the digits properly; and an
 * exponent.
 */
public final class Numeral {
  private static final int MAX_LENGTH = 1000;
  private static final int LONG_DIGITS = 18;

  private final Affixes affixes = new Affixes();
  private long unscaled;
  private @Nullable BigInteger large;
  private int digits;
  private int scale;
  private int trailingZeros;
  private boolean marked;
  private boolean exponent;
  private boolean telephone;
  private boolean plainInteger;
  private int paddedLength;

  /** Reads the range, whose decimal mark is a point or a comma. The other may mark thousands. */
  public boolean read(char[] text, int from, int to, char decimalMark) {
    if (to - from > MAX_LENGTH || to <= from) {
      return false;
    } else if (!isFullWidth(text[from]) && !isFullWidth(text[to - 1])) {
      return readNarrow(text, from, to, decimalMark);
    }
    char[] narrow = Arrays.copyOfRange(text, from, to);
    for (int i = 0; i < narrow.length; i++) {
      narrow[i] = isFullWidth(narrow[i]) ? (char) (narrow[i] - '！' + '!') : narrow[i];
    }
    return readNarrow(narrow, 0, narrow.length, decimalMark);
  }

  /** The forms of ASCII that East Asian keyboards type. */
  private static boolean isFullWidth(char c) {
    return c >= '！' && c <= '～';
  }

  private boolean readNarrow(char[] text, int from, int to, char decimalMark) {
    if (!affixes.read(text, from, to, decimalMark)) {
      return false;
    }
    int start = affixes.start();
    int end = affixes.end();
    unscaled = 0;
    digits = 0;
    scale = 0;
    trailingZeros = 0;
    marked = affixes.hasDashForCents();
    exponent = false;
    int position = readWhole(text, start, end, decimalMark);
    if (position < 0) {
      return false;
    }
    boolean whole = position > start;
    paddedLength = position - start > 1 && text[start] == '0' ? position - start : 0;
    if (position < end && text[position] == decimalMark) {
      marked = true;
      while (++position < end && isDigit(text[position])) {
        push(text[position]);
        scale++;
      }
      if (scale == 0 && (!whole || position == end)) {
        return false;
      }
    } else if (!whole && start < end) {
      return false;
    }
    telephone = text[from] == '+' && !marked && digits >= 8 && currency().isEmpty();
    if (position < end && !readExponent(text, position, end)) {
      return false;
    }
    large = digits > LONG_DIGITS ? collect(text, start, position) : null;
    unscaled = isNegative() ? -unscaled : unscaled;
    plainInteger =
        !marked
            && !exponent
            && to - from == (digits == 0 ? 1 : digits + (text[from] == '-' ? 1 : 0));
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
    StringBuilder all = new StringBuilder(isNegative() ? "-" : "");
    for (int i = start; i < end; i++) {
      if (isDigit(text[i])) {
        all.append(text[i]);
      }
    }
    return new BigInteger(all.toString());
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isGroupMark(char c) {
    return switch (c) {
      case ',', '.', ' ', '\'', '\u00a0', '\u2009', '\u202f', '\u2019' -> true;
      default -> false;
    };
  }

  /** Whether it holds a point or a comma, so that the decimal mark matters. */
  public boolean isMarked() {
    return marked;
  }

  /** How many digits stand before the decimal mark if the first is a needless zero, or else 0. */
  public int paddedLength() {
    return paddedLength;
  }

  public boolean looksLikeTelephoneNumber() {
    return telephone;
  }

  /** Whether it is a whole number in its shortest spelling. */
  public boolean isPlainInteger() {
    return plainInteger;
  }

  /** Whether nothing but brackets or a trailing minus, which text can have too, stand by digits. */
  public boolean hasOddSign() {
    return affixes.hasOddSign() && !marked && currency().isEmpty();
  }

  public boolean isNegative() {
    return affixes.isNegative();
  }

  /** The currency's sign or code as it is spelt, or the empty string. */
  public String currency() {
    return affixes.currency();
  }

  /** Whether {@link #unscaled} holds the digits. */
  public boolean isCompact() {
    return large == null;
  }

  public long unscaled() {
    return unscaled;
  }

  public int scale() {
    return scale;
  }

  /** The decimal places that the value needs. */
  public int neededScale() {
    return digits == 0 ? 0 : Math.max(0, scale - trailingZeros);
  }

  /** The decimal places that the writer meant: zeros before an exponent are only padding. */
  public int writtenScale() {
    return exponent ? neededScale() : scale;
  }

  /** How many digits stand before the decimal mark. */
  public int wholeDigits() {
    return digits == 0 ? 0 : Math.max(0, digits - scale);
  }

  public BigDecimal toBigDecimal() {
    return large == null ? BigDecimal.valueOf(unscaled, scale) : new BigDecimal(large, scale);
  }
}
