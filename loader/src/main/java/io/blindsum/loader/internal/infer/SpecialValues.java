package io.blindsum.loader.internal.infer;

import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.value.Numeral;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The spellings of null, true and false, and the guard against spreadsheet formulas. */
public final class SpecialValues {
  /** In a column of text only these are null, and only unquoted: NA is also Namibia. */
  private static final String[] TEXT_NULLS = {"NULL", "\\N"};

  private static final String[] VALUE_NULLS = {
    "null", "\\n", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "nil", "-"
  };

  /** Pairs of false and true. */
  private static final String[] BOOLEANS = {
    "false", "true", "no", "yes", "f", "t", "n", "y", "off", "on", "0", "1"
  };

  private final @Nullable List<String> nulls;

  /** Takes the user's spellings of null for every column, or null for the usual ones. */
  SpecialValues(@Nullable List<String> nulls) {
    this.nulls = nulls;
  }

  /** Whether the field is null in a column of text. */
  boolean isNullText(Fields row, int field) {
    int length = row.end(field) - row.start(field);
    if (length == 0 || row.isJson()) {
      return length == 0 && !row.isQuoted(field);
    }
    if (nulls != null) {
      return nulls.contains(row.text(field));
    }
    char first = row.chars()[row.start(field)];
    return length <= 4
        && (first == 'N' || first == '\\')
        && !row.isQuoted(field)
        && needsQuotes(row.text(field));
  }

  /** Whether a trimmed field is null in a column of any other type. */
  boolean isNullValue(char[] text, int from, int to) {
    if (from >= to) {
      return true;
    } else if (nulls != null) {
      return nulls.contains(new String(text, from, to - from));
    }
    return to - from <= 4
        && !Numeral.isDigit(text[to - 1])
        && find(VALUE_NULLS, text, from, to) >= 0;
  }

  /** Whether this text would be read as null if it were written without quotes. */
  public static boolean needsQuotes(String text) {
    return text.isEmpty() || text.equals(TEXT_NULLS[0]) || text.equals(TEXT_NULLS[1]);
  }

  /** An odd number for true, an even one for false, -1 for neither. Half of it names the pair. */
  static int truth(char[] text, int from, int to) {
    return to - from > 5 ? -1 : find(BOOLEANS, text, from, to);
  }

  /**
   * Whether a spreadsheet would run the text, once any leading apostrophes are gone. Exports put an
   * apostrophe before such a text and loads take one off, so every text comes back as it was.
   */
  public static boolean isFormula(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\'') {
      start++;
    }
    while (start < text.length() && text.charAt(start) == ' ') {
      start++;
    }
    return start < text.length() && "=+-@\t\r\n＝＋－＠".indexOf(text.charAt(start)) >= 0;
  }

  /** Whether the field is a formula as an export escapes it. */
  public static boolean isEscapedFormula(Fields row, int field) {
    return row.isQuoted(field)
        && !row.isJson()
        && row.start(field) < row.end(field)
        && row.chars()[row.start(field)] == '\''
        && isFormula(row.text(field));
  }

  static boolean isUuid(char[] text, int from, int to) {
    for (int i = 0; i < 36 && to - from == 36; i++) {
      char c = text[from + i];
      boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
      if (dash ? c != '-' : c > 'f' || Character.digit(c, 16) < 0) {
        return false;
      }
    }
    return to - from == 36;
  }

  private static int find(String[] words, char[] text, int from, int to) {
    for (int index = 0; index < words.length; index++) {
      String word = words[index];
      int same = 0;
      while (word.length() == to - from
          && same < word.length()
          && Character.toLowerCase(text[from + same]) == word.charAt(same)) {
        same++;
      }
      if (same == to - from) {
        return index;
      }
    }
    return -1;
  }
}
