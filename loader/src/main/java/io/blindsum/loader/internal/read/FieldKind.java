package io.blindsum.loader.internal.read;

import io.blindsum.loader.internal.value.Numeral;
import io.blindsum.loader.internal.value.TimeParser;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** What a field looks like by itself, which is enough to tell a value from a column's name. */
enum FieldKind {
  /** Empty, or a word for null. */
  BLANK,
  NUMBER,
  TIME,
  BOOLEAN,
  /** An e-mail address, a URL, an IP address, a UUID or a blob. */
  IDENTIFIER,
  WORDS;

  private static final int LONGEST_VALUE = 256;
  private static final Pattern NULLS = Pattern.compile("(?i)|-|null|none|nil|nan|#?n/?a|\\\\N");
  private static final Pattern PERCENTAGE = Pattern.compile("[-+]?[\\d.,]+ ?%");
  private static final Pattern IDENTIFIERS =
      Pattern.compile(
          "[^\\s@]+@[^\\s@]+\\.\\w+|https?://\\S+|\\d+(\\.\\d+){3}|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|0x\\p{XDigit}+");

  static FieldKind of(Fields record, int field) {
    if (field >= record.size()) {
      return BLANK;
    } else if (record.end(field) - record.start(field) > LONGEST_VALUE) {
      return WORDS;
    }
    String text = record.trimmedText(field);
    char[] chars = text.toCharArray();
    if (NULLS.matcher(text).matches()) {
      return BLANK;
    }
    Numeral number = new Numeral();
    if (number.read(chars, 0, chars.length, '.')
        || number.read(chars, 0, chars.length, ',')
        || PERCENTAGE.matcher(text).matches()) {
      return NUMBER;
    }
    TimeParser time = new TimeParser(null, 2000, false);
    if (time.read(chars, 0, chars.length, false) || time.read(chars, 0, chars.length, true)) {
      return TIME;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return BOOLEAN;
    }
    return IDENTIFIERS.matcher(text).matches() ? IDENTIFIER : WORDS;
  }

  /** The kind of more than half of a column's fields that are not blank, or else {@link #WORDS}. */
  static FieldKind ofColumn(List<Fields> rows, int field) {
    List<FieldKind> filled =
        rows.stream().map(row -> of(row, field)).filter(kind -> kind != BLANK).toList();
    for (FieldKind kind : values()) {
      if (2 * Collections.frequency(filled, kind) > filled.size()) {
        return kind;
      }
    }
    return filled.isEmpty() ? BLANK : WORDS;
  }

  boolean isNumberOrBlank() {
    return this == NUMBER || this == BLANK;
  }

  boolean isValue() {
    return this != BLANK && this != WORDS;
  }
}
