package io.blindsum.loader.internal.value;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.YEAR;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a date, a time of day or both, and holds the last one read. Not thread-safe. */
public final class TimeParser {
  private static final int SHORTEST = 4;
  private static final int LONGEST = 64;

  private final @Nullable TimeFormat stated;
  private final int firstYear;
  private final List<DateTimeFormatter> dateFormats = new ArrayList<>();
  private final ParsePosition position = new ParsePosition(0);

  private @Nullable LocalDate date;
  private @Nullable LocalTime time;
  private @Nullable ZoneId ownZone;
  private boolean ordered;
  private boolean shortYear;
  private boolean loose;

  /**
   * Makes a parser.
   *
   * @param stated is tried before the usual spellings, which it replaces if it is a pattern that
   *     fits
   * @param firstYear the start of the hundred years in which two-digit years lie
   * @param unpaddedYears whether 99-01-02 is in the year 99
   */
  public TimeParser(@Nullable TimeFormat stated, int firstYear, boolean unpaddedYears) {
    this.stated = stated;
    this.firstYear = firstYear;
    dateFormats.addAll(UsualTimeFormats.YEAR_FIRST);
    dateFormats.addAll(
        unpaddedYears ? List.of(UsualTimeFormats.UNPADDED_YEAR) : UsualTimeFormats.YEAR_LAST);
    dateFormats.add(UsualTimeFormats.COMPACT_DATE);
    dateFormats.addAll(UsualTimeFormats.WORDED);
  }

  /** Reads the range. {@code dayFirst} decides 03/04/2021, and nothing that is unambiguous. */
  public boolean read(char[] chars, int from, int to, boolean dayFirst) {
    date = null;
    time = null;
    ownZone = null;
    ordered = false;
    shortYear = false;
    loose = false;
    try {
      if (to - from > LONGEST) {
        return false;
      } else if (stated != null && readStated(stated, new String(chars, from, to - from))) {
        return true;
      }
      return to - from >= SHORTEST
          && (readIsoDate(chars, from, to)
              || readUsual(new String(chars, from, to - from), dayFirst));
    } catch (DateTimeException noSuchDayOrTime) {
      return false;
    }
  }

  private boolean readStated(TimeFormat format, String text) {
    TemporalAccessor parsed = format.parse(text);
    if (parsed == null) {
      return false;
    }
    date = parsed.query(TemporalQueries.localDate());
    time = parsed.query(TemporalQueries.localTime());
    ZoneId offset = parsed.query(TemporalQueries.offset());
    ownZone = offset != null ? offset : parsed.query(TemporalQueries.zone());
    shortYear = format.hasShortYear();
    if (shortYear && date != null) {
      date = LocalDate.of(fullYear(date.getYear()), date.getMonth(), date.getDayOfMonth());
    }
    return true;
  }

  /** The commonest spelling skips the formatters, which take many times as long. */
  private boolean readIsoDate(char[] chars, int from, int to) {
    if (to - from != 10 || chars[from + 4] != '-' || chars[from + 7] != '-') {
      return false;
    }
    int digits = 0;
    for (int i = 0; i < 10; i++) {
      if (i != 4 && i != 7) {
        if (!Numeral.isDigit(chars[from + i])) {
          return false;
        }
        digits = 10 * digits + chars[from + i] - '0';
      }
    }
    date = LocalDate.of(digits / 10_000, digits / 100 % 100, digits % 100);
    return true;
  }

  private boolean readUsual(String text, boolean dayFirst) {
    if (text.charAt(1) == ':' || text.charAt(2) == ':') {
      loose = text.length() == 4; // or a ratio, as in 1:50
      return readTime(UsualTimeFormats.TIME, text, 0) == text.length();
    } else if (text.length() == 6 && readTime(UsualTimeFormats.COMPACT_TIME, text, 0) == 6) {
      loose = true;
      return true;
    }
    time = null;
    for (DateTimeFormatter format : dateFormats) {
      TemporalAccessor parsed = parse(format, text, 0);
      if (parsed != null
          && parsed.isSupported(MONTH_OF_YEAR)
          && parsed.isSupported(YEAR) != parsed.isSupported(UsualTimeFormats.SHORT_YEAR)) {
        int end = position.getIndex();
        return setDate(format, parsed, text, dayFirst)
            && readRest(text, end, format == UsualTimeFormats.COMPACT_DATE);
      }
    }
    return false;
  }

  private boolean setDate(
      DateTimeFormatter format, TemporalAccessor parsed, String text, boolean dayFirst) {
    ordered = UsualTimeFormats.YEAR_LAST.contains(format);
    shortYear = !parsed.isSupported(YEAR);
    loose = shortYear && text.length() < 8 && text.contains("."); // or a version, as in 1.2.10
    long year =
        shortYear ? fullYear(parsed.getLong(UsualTimeFormats.SHORT_YEAR)) : parsed.getLong(YEAR);
    boolean swapped = ordered && !dayFirst;
    long month = parsed.getLong(swapped ? DAY_OF_MONTH : MONTH_OF_YEAR);
    long day = parsed.getLong(swapped ? MONTH_OF_YEAR : DAY_OF_MONTH);
    if (month > 12 || day > 31) {
      return false;
    }
    date = LocalDate.of(YEAR.checkValidIntValue(year), (int) month, (int) day);
    return true;
  }

  private boolean readRest(String text, int from, boolean compact) {
    int start = text.startsWith(",", from) ? from + 1 : from;
    boolean apart = text.startsWith(" ", start) || text.startsWith("T", start);
    loose |= compact && !apart; // or a number
    if (from == text.length() || (!apart && !compact)) {
      return from == text.length();
    }
    start += apart ? 1 : 0;
    int end = readTime(UsualTimeFormats.TIME, text, start);
    end = end < 0 && compact ? readTime(UsualTimeFormats.COMPACT_TIME, text, start) : end;
    return end >= 0 && (end == text.length() || readOffset(text, end));
  }

  /** Returns where the time ends, or -1. */
  private int readTime(DateTimeFormatter format, String text, int from) {
    TemporalAccessor parsed = parse(format, text, from);
    if (parsed == null) {
      return -1;
    }
    long hour = parsed.getLong(ChronoField.HOUR_OF_DAY);
    if (parsed.isSupported(ChronoField.AMPM_OF_DAY)) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidValue(hour) % 12
              + 12 * parsed.getLong(ChronoField.AMPM_OF_DAY);
    }
    time =
        LocalTime.of(
            ChronoField.HOUR_OF_DAY.checkValidIntValue(hour),
            orZero(parsed, ChronoField.MINUTE_OF_HOUR),
            orZero(parsed, ChronoField.SECOND_OF_MINUTE),
            orZero(parsed, ChronoField.NANO_OF_SECOND));
    return position.getIndex();
  }

  private boolean readOffset(String text, int from) {
    boolean colon = text.indexOf(':', from) >= 0;
    TemporalAccessor parsed =
        parse(colon ? UsualTimeFormats.OFFSET_WITH_COLON : UsualTimeFormats.OFFSET, text, from);
    if (parsed == null || position.getIndex() < text.length()) {
      return false;
    }
    ownZone = ZoneOffset.ofTotalSeconds(orZero(parsed, ChronoField.OFFSET_SECONDS));
    return true;
  }

  private @Nullable TemporalAccessor parse(DateTimeFormatter format, String text, int from) {
    position.setIndex(from);
    position.setErrorIndex(-1);
    return format.parseUnresolved(text, position);
  }

  private static int orZero(TemporalAccessor parsed, ChronoField field) {
    return parsed.isSupported(field) ? (int) parsed.getLong(field) : 0;
  }

  private int fullYear(long year) {
    return firstYear + Math.floorMod(year - firstYear, 100);
  }

  public @Nullable LocalDate date() {
    return date;
  }

  public @Nullable LocalTime time() {
    return time;
  }

  /** The offset or zone that the text itself has. */
  public @Nullable ZoneId ownZone() {
    return ownZone;
  }

  /** Whether the order of day and month mattered, even if the read failed. */
  public boolean isOrdered() {
    return ordered;
  }

  public boolean hasShortYear() {
    return shortYear;
  }

  /** Whether other things are spelt this way too, so that it proves nothing about its column. */
  public boolean isLoose() {
    return loose;
  }
}
