package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.loader.internal.value.TimeParser;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Objects;
import java.util.regex.Pattern;

/** What a column's values look like as dates and times: first month first, then day first. */
final class TimeEvidence {
  /** Milliseconds since 1970 from 1973 to 5138. Seconds are fewer, and microseconds are more. */
  private static final int LEAST_MILLIS_DIGITS = 12;

  private static final int MOST_MILLIS_DIGITS = 14;

  private static final Pattern COUNT = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern COMPACT_MINUTES =
      Pattern.compile("(19|20)\\d\\d[01]\\d[0-3]\\d[0-2]\\d[0-5]\\d");

  final TwoReadings orders = new TwoReadings();

  private final TimeParser parser;
  private boolean sawDate;
  private boolean sawTime;
  private boolean sawTimeAlone;
  private boolean sawClearOne;
  private boolean sawLooseDate;
  private boolean sawLocalTime;
  private long shortYearLine;
  private long finerThanMillis;
  private long firstCountLine;
  private int countDigits;
  private boolean countsMayBeMinutes = true;

  TimeEvidence(TimeParser parser) {
    this.parser = parser;
  }

  void add(char[] text, int from, int to, long line) {
    boolean monthFirst = parser.read(text, from, to, false);
    LocalDate day = parser.date();
    if (monthFirst) {
      note(line);
    }
    if (!parser.isOrdered()) {
      orders.add(monthFirst, monthFirst, false, line);
      if (!monthFirst || parser.date() == null) {
        noteIfCount(new String(text, from, Math.min(to - from, 32)), line);
      }
      return;
    }
    boolean dayFirst = parser.read(text, from, to, true);
    if (dayFirst && !monthFirst) {
      note(line);
    }
    orders.add(monthFirst, dayFirst, !Objects.equals(day, parser.date()), line);
  }

  private void note(long line) {
    LocalTime time = parser.time();
    sawDate |= parser.date() != null;
    sawTime |= time != null;
    sawTimeAlone |= parser.date() == null;
    sawLooseDate |= parser.isLoose() && parser.date() != null;
    sawClearOne |= !parser.isLoose();
    shortYearLine = shortYearLine == 0 && parser.hasShortYear() ? line : shortYearLine;
    sawLocalTime |= time != null && parser.ownZone() == null;
    finerThanMillis +=
        time == null || time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0 ? 0 : 1;
  }

  private void noteIfCount(String text, long line) {
    if (COUNT.matcher(text).matches()) {
      firstCountLine = firstCountLine == 0 ? line : firstCountLine;
      countDigits = Math.max(countDigits, text.replaceAll("^-|\\..*", "").length());
      countsMayBeMinutes &= COMPACT_MINUTES.matcher(text).matches();
    }
  }

  boolean looksLikeTimes() {
    return orders.takesAll() && sawClearOne && !(sawDate && sawTimeAlone);
  }

  DataType type() {
    return !sawDate ? DataTypes.TIME : sawTime ? DataTypes.TIMESTAMP : DataTypes.DATE;
  }

  /** The first line with a number that is no date, and so may count from 1970; or 0. */
  long firstCountLine() {
    return firstCountLine;
  }

  /** Whether those numbers make sense only as milliseconds. */
  boolean countsMillis() {
    return countDigits >= LEAST_MILLIS_DIGITS
        && countDigits <= MOST_MILLIS_DIGITS
        && !countsMayBeMinutes
        && !sawLooseDate;
  }

  boolean sawClearOne() {
    return sawClearOne;
  }

  /** The first line with a year of two digits, or 0. */
  long shortYearLine() {
    return shortYearLine;
  }

  boolean sawLocalTime() {
    return sawLocalTime;
  }

  long finerThanMillis() {
    return finerThanMillis;
  }
}
