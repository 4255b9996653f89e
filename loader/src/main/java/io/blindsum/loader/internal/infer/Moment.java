package io.blindsum.loader.internal.infer;

import static io.blindsum.loader.internal.infer.Numeral.isDigit;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/**
 * Reads a date, a time of day or both, and holds the last one read. It throws nothing, and for
 * dates in digits allocates next to nothing. Not thread-safe.
 */
final class Moment {
  private static final long NANOS = 1_000_000_000L;
  private static final int NO_OFFSET = Integer.MIN_VALUE;
  private static final List<String> WEEKDAYS =
      List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");

  private final int firstYear;
  private final int[] parts = new int[3];
  private final int[] lengths = new int[3];
  private char[] text = new char[0];
  private int position;
  private int end;
  private int length;

  private boolean hasDate;
  private boolean hasTime;
  private boolean ordered;
  private boolean shortYear;
  private boolean loose;
  private long epochDay;
  private long nanoOfDay;
  private int offsetSeconds;

  /** A two-digit year is taken to lie in the hundred years from {@code firstYear}. */
  Moment(int firstYear) {
    this.firstYear = firstYear;
  }

  /** Reads the range. {@code dayFirst} decides 03/04/2021, and nothing that is unambiguous. */
  boolean read(char[] chars, int from, int to, boolean dayFirst) {
    ordered = false;
    if (to - from < 4 || to - from > 64) {
      return false;
    }
    text = chars;
    position = from;
    end = to;
    shortYear = false;
    loose = false;
    nanoOfDay = 0;
    offsetSeconds = NO_OFFSET;
    hasDate = chars[from + 1] != ':' && chars[from + 2] != ':';
    hasTime = !hasDate;
    if (!hasDate) {
      return readTime() && position == end;
    }
    if (!readDate(dayFirst)) {
      return false;
    }
    if (position == end) {
      return true;
    }
    hasTime = true;
    skip(',');
    return (skip('T') || skip(' ')) && readTime() && readOffset() && position == end;
  }

  private boolean readDate(boolean dayFirst) {
    skipWeekday();
    int named = -1;
    char mark = 0;
    for (int part = 0; part < 3; part++) {
      if (part > 0) {
        char next = position < end ? text[position] : 0;
        boolean sameMark = part == 1 || next == mark;
        mark = next;
        boolean marked = skip('-') || skip('/') || skip('.') || skip(',');
        boolean spaced = skip(' ');
        boolean worded = named >= 0 || (position < end && !isDigit(text[position]));
        if (!worded && (!marked || spaced || !sameMark || mark == ',')) {
          return false;
        }
      }
      parts[part] = number(4);
      lengths[part] = length;
      if (length == 0) {
        if (named >= 0 || part == 2 || (parts[part] = monthName()) == 0) {
          return false;
        }
        named = part;
      } else if (part == 0 && length == 4 && end - position >= 4 && isDigit(text[position])) {
        loose = true; // 20210307
        return setDate(parts[0], number(2), number(2)) && length == 2;
      } else if (length <= 2 && position + 1 < end && text[position] >= 'a') {
        skipOrdinalSuffix();
      }
    }
    if (lengths[0] == 4) {
      return lengths[1] <= 2 && lengths[2] <= 2 && setDate(parts[0], parts[1], parts[2]);
    }
    shortYear = lengths[2] == 2;
    if (lengths[0] > 2 || lengths[1] > 2 || (lengths[2] != 4 && !shortYear)) {
      return false;
    }
    loose = shortYear && mark == '.' && lengths[0] + lengths[1] < 4; // or a version, as in 1.2.10
    int year = shortYear ? firstYear + Math.floorMod(parts[2] - firstYear, 100) : parts[2];
    ordered = named < 0;
    return (ordered ? dayFirst : named == 1)
        ? setDate(year, parts[1], parts[0])
        : setDate(year, parts[0], parts[1]);
  }

  private boolean setDate(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    epochDay = LocalDate.of(year, month, day).toEpochDay();
    return true;
  }

  private boolean readTime() {
    int hour = number(2);
    int hourLength = length;
    if (length == 0 || !skip(':')) {
      return false;
    }
    int minute = number(2);
    boolean valid = length == 2 && minute < 60;
    boolean hasSeconds = skip(':');
    int second = hasSeconds ? number(2) : 0;
    valid &= length == 2 && second < 60;
    long nanos = 0;
    if (hasSeconds && (skip('.') || skip(','))) {
      nanos = number(9);
      valid &= length > 0;
      for (int place = length; place < 9; place++) {
        nanos *= 10;
      }
    }
    int beforeHalf = position;
    String half =
        position < end && (skip(' ') || skip('\u202f') || text[position] >= 'A') ? word() : "";
    if (half.equals("am") || half.equals("pm")) {
      valid &= hour >= 1 && hour <= 12;
      hour = hour % 12 + (half.equals("pm") ? 12 : 0);
    } else {
      position = beforeHalf;
      loose |= !hasDate && !hasSeconds && hourLength == 1; // or a ratio, as in 1:50
    }
    nanoOfDay = (3600L * hour + 60L * minute + second) * NANOS + nanos;
    return valid && hour < 24;
  }

  private boolean readOffset() {
    if (position == end) {
      return true;
    }
    skip(' ');
    String zone = skip('Z') ? "z" : word();
    if (!zone.isEmpty() && !zone.equals("z") && !zone.equals("utc") && !zone.equals("gmt")) {
      return false;
    }
    offsetSeconds = 0;
    boolean west = skip('-');
    if (!west && !skip('+')) {
      return !zone.isEmpty();
    }
    int hours = number(2);
    boolean valid = length > 0 && hours <= 18;
    int minutes = 0;
    if (position < end) {
      skip(':');
      minutes = number(2);
      valid &= length == 2 && minutes < 60;
    }
    offsetSeconds = (west ? -1 : 1) * (3600 * hours + 60 * minutes);
    return valid;
  }

  private void skipWeekday() {
    int start = position;
    String word = word();
    if (word.length() >= 3
        && WEEKDAYS.contains(word.substring(0, 3))
        && (word.length() == 3 || word.endsWith("day"))) {
      skip(',');
      skip(' ');
    } else {
      position = start;
    }
  }

  private void skipOrdinalSuffix() {
    int start = position;
    if (!List.of("st", "nd", "rd", "th").contains(word())) {
      position = start;
    }
  }

  /** The month that the next word names or abbreviates in English, or 0. */
  private int monthName() {
    String word = word().toUpperCase(Locale.ROOT);
    for (int month = 1; month <= 12 && word.length() >= 3; month++) {
      if (Month.of(month).name().startsWith(word)) {
        return month;
      }
    }
    return 0;
  }

  private String word() {
    int start = position;
    while (position < end && (text[position] | 0x20) >= 'a' && (text[position] | 0x20) <= 'z') {
      position++;
    }
    return position == start
        ? ""
        : new String(text, start, position - start).toLowerCase(Locale.ROOT);
  }

  /** Reads up to {@code most} digits, and leaves their count in {@link #length}. */
  private int number(int most) {
    int value = 0;
    for (length = 0; length < most && position < end && isDigit(text[position]); length++) {
      value = 10 * value + text[position++] - '0';
    }
    return value;
  }

  private boolean skip(char c) {
    boolean found = position < end && text[position] == c;
    position += found ? 1 : 0;
    return found;
  }

  boolean hasDate() {
    return hasDate;
  }

  boolean hasTime() {
    return hasTime;
  }

  boolean hasOffset() {
    return offsetSeconds != NO_OFFSET;
  }

  /** Whether the order of day and month mattered, even if the read failed. */
  boolean isOrdered() {
    return ordered;
  }

  boolean hasShortYear() {
    return shortYear;
  }

  /** Whether other things are spelt this way too, so that it proves nothing about its column. */
  boolean isLoose() {
    return loose;
  }

  long epochDay() {
    return epochDay;
  }

  long nanoOfDay() {
    return nanoOfDay;
  }

  /** Whether the zone's clocks show this time exactly once, as they do but for two hours a year. */
  boolean isDefiniteIn(ZoneId zone) {
    return hasOffset()
        || !hasTime
        || zone instanceof ZoneOffset
        || zone.getRules().getValidOffsets(local()).size() == 1;
  }

  /** The instant, taken in {@code zone} unless it has an offset of its own. */
  long epochMillis(ZoneId zone) {
    int offset = hasOffset() ? offsetSeconds : zone.getRules().getOffset(local()).getTotalSeconds();
    return (epochDay * 86_400 - offset) * 1000 + nanoOfDay / 1_000_000;
  }

  private LocalDateTime local() {
    return LocalDate.ofEpochDay(epochDay).atStartOfDay().plusNanos(nanoOfDay);
  }
}
