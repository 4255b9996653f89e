package io.blindsum.loader.internal.value;

import static io.blindsum.loader.internal.value.Numeral.isDigit;

import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What stands around the digits of a number: a sign or accountants' brackets, and a currency, in
 * either order and on either side. It holds the last one read. Not thread-safe.
 */
final class Affixes {
  private static final int LONGEST_CURRENCY = 4;
  private static final Pattern SYMBOL = Pattern.compile("[A-Z]{0,3}\\p{Sc}|\\p{Sc}[A-Z]{2,3}");
  private static final Set<String> NAMES = currencyNames();

  private char[] text = new char[0];
  private int start;
  private int end;
  private boolean signed;
  private boolean negative;
  private boolean oddSign;
  private boolean dashForCents;
  private String currency = "";

  private static Set<String> currencyNames() {
    Set<String> names =
        new HashSet<>(
            List.of(
                "kr", "kr.", "Kr", "Kr.", "zł", "Kč", "Ft", "Fr.", "lei", "Rs", "Rs.", "Rp", "RM",
                "TL", "руб", "руб.", "грн", "円", "元"));
    Currency.getAvailableCurrencies().forEach(known -> names.add(known.getCurrencyCode()));
    // Before a number, these are more often words.
    names.removeAll(
        Set.of("ALL", "AMD", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "SOS", "TOP", "XXX"));
    return Set.copyOf(names);
  }

  /** Returns whether the affixes fit together. An accountant's zero, {@code $ -}, has no digits. */
  boolean read(char[] chars, int from, int to, char decimalMark) {
    text = chars;
    start = from;
    end = to;
    signed = false;
    negative = false;
    oddSign = false;
    dashForCents = false;
    currency = "";
    if (isDigit(chars[from]) && isDigit(chars[to - 1])) {
      return true;
    } else if (!hasDigitOrMinus()) {
      return false;
    }
    while (start < end && (takeBrackets() || takePrefix() || takeSuffix(decimalMark))) {
      while (start < end && isSpace(text[start])) {
        start++;
      }
      while (start < end && isSpace(text[end - 1])) {
        end--;
      }
    }
    if (start == end) {
      boolean zero = negative && !currency.isEmpty() && chars[to - 1] != ')';
      negative = false;
      return zero;
    }
    return true;
  }

  /** Rules out most text before any currency is looked up. */
  private boolean hasDigitOrMinus() {
    for (int i = start; i < end; i++) {
      if (isDigit(text[i]) || isMinus(text[i])) {
        return true;
      }
    }
    return false;
  }

  private boolean takeBrackets() {
    if (signed || end - start < 2 || text[start] != '(' || text[end - 1] != ')') {
      return false;
    }
    start++;
    end--;
    return sign(true, true);
  }

  private boolean takePrefix() {
    if (!signed && (text[start] == '+' || isMinus(text[start]))) {
      return sign(text[start++] != '+', false);
    }
    int past = start;
    while (past < end && past - start <= LONGEST_CURRENCY && isInCurrency(text[past])) {
      past++;
    }
    if (past > start && past < end && text[past] == '.' && Character.isLetter(text[past - 1])) {
      past++;
    }
    // Capitals that touch the digits, as in CAD101 and CAD-101, make a code and no amount.
    boolean code =
        past > start && past < end && Character.isUpperCase(text[past - 1]) && !isSpace(text[past]);
    if (code || !takeCurrency(start, past)) {
      return false;
    }
    start = past;
    return true;
  }

  private boolean takeSuffix(char decimalMark) {
    int first = end;
    while (first > start && isMinus(text[first - 1])) {
      first--;
    }
    if (first < end
        && first - start > 1
        && text[first - 1] == decimalMark
        && isDigit(text[first - 2])) {
      end = first - 1; // 12,- is twelve.
      dashForCents = true;
      return true;
    } else if (first == end - 1 && !signed && !dashForCents) {
      end = first;
      return sign(true, true);
    }
    first = text[end - 1] == '.' ? end - 1 : end;
    while (first > start && end - first <= LONGEST_CURRENCY && isInCurrency(text[first - 1])) {
      first--;
    }
    if (!takeCurrency(first, end)) {
      return false;
    }
    end = first;
    return true;
  }

  private boolean sign(boolean minus, boolean odd) {
    signed = true;
    negative = minus;
    oddSign = odd;
    return true;
  }

  private boolean takeCurrency(int from, int to) {
    if (from == to || !currency.isEmpty()) {
      return false;
    }
    String name = new String(text, from, to - from);
    boolean known = NAMES.contains(name) || SYMBOL.matcher(name).matches();
    currency = known ? name : "";
    return known;
  }

  private static boolean isInCurrency(char c) {
    return Character.isLetter(c) || Character.getType(c) == Character.CURRENCY_SYMBOL;
  }

  private static boolean isMinus(char c) {
    return c == '-' || c == '\u2212' || c == '\u2013';
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\u00a0' || c == '\u202f';
  }

  /** Where the digits start. */
  int start() {
    return start;
  }

  int end() {
    return end;
  }

  boolean isNegative() {
    return negative;
  }

  /** Whether the sign is brackets or a trailing minus. */
  boolean hasOddSign() {
    return oddSign;
  }

  boolean hasDashForCents() {
    return dashForCents;
  }

  String currency() {
    return currency;
  }
}
