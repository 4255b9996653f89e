package io.blindsum.loader.internal.value;

import static java.time.temporal.ChronoField.YEAR;
import static java.util.Locale.ENGLISH;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.stream.Stream;

/**
 * The spellings of dates and times that need no option. They are parsed without resolving, so that
 * day and month may still change places and a misfit costs no exception.
 */
final class UsualTimeFormats {
  /** Holds a year of two digits. */
  static final ChronoField SHORT_YEAR = ChronoField.YEAR_OF_ERA;

  static final DateTimeFormatter COMPACT_DATE =
      start("").appendValue(YEAR, 4).appendPattern("MMdd").toFormatter(ENGLISH);
  static final List<DateTimeFormatter> YEAR_FIRST =
      Stream.of("-M-d", "/M/d", ".[ ]M.[ ]d[.]", "-MMM-d")
          .map(rest -> start("").appendValue(YEAR, 4, 9, SignStyle.EXCEEDS_PAD).appendPattern(rest))
          .map(format -> format.toFormatter(ENGLISH))
          .toList();

  /** As Python's strftime writes the years before 1000. */
  static final DateTimeFormatter UNPADDED_YEAR = start("u-M-d").toFormatter(ENGLISH);

  /** Dates in digits with the year last, whose first number is parsed as the day. */
  static final List<DateTimeFormatter> YEAR_LAST =
      Stream.of("d/M/", "d.[ ]M.[ ]", "d-M-").map(UsualTimeFormats::withYear).toList();

  private static final String WEEKDAY = "[EEEE[,] ][EEE[,] ]";
  private static final String DAY = "d['st']['nd']['rd']['th']";
  private static final String MONTH = "[MMMM][MMM['t']]";
  private static final String GAP = "[.][,][-][/][ ]";
  static final List<DateTimeFormatter> WORDED =
      Stream.of(WEEKDAY + DAY + GAP + MONTH + GAP, WEEKDAY + MONTH + GAP + DAY + GAP)
          .map(UsualTimeFormats::withYear)
          .toList();

  static final DateTimeFormatter TIME =
      withFraction(start("H:mm").optionalStart().appendPattern(":ss"))
          .optionalEnd()
          .appendPattern("[[ ]['\u202f']a]")
          .toFormatter(ENGLISH);
  static final DateTimeFormatter COMPACT_TIME = withFraction(start("HHmmss")).toFormatter(ENGLISH);
  static final DateTimeFormatter OFFSET =
      start("[ ]['UTC']['GMT']")
          .optionalStart()
          .parseLenient()
          .appendOffset("+H", "Z")
          .toFormatter(ENGLISH);

  /** Lenient parsing takes an offset's minutes only in the pattern's own style. */
  static final DateTimeFormatter OFFSET_WITH_COLON =
      start("[ ]['UTC']['GMT']").appendOffset("+H:MM:ss", "Z").toFormatter(ENGLISH);

  private UsualTimeFormats() {}

  private static DateTimeFormatter withYear(String dayAndMonth) {
    return start(dayAndMonth)
        .optionalStart()
        .appendValue(YEAR, 4)
        .optionalEnd()
        .optionalStart()
        .appendValue(SHORT_YEAR, 2)
        .optionalEnd()
        .toFormatter(ENGLISH);
  }

  private static DateTimeFormatterBuilder withFraction(DateTimeFormatterBuilder format) {
    for (char mark : new char[] {'.', ','}) {
      format
          .optionalStart()
          .appendLiteral(mark)
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false)
          .optionalEnd();
    }
    return format;
  }

  private static DateTimeFormatterBuilder start(String pattern) {
    return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
  }
}
