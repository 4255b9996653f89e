package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.nio.ByteBuffer;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates, times and timestamps as Cassandra reads and prints them. */
public final class Temporals {
  public static final long MILLIS_PER_DAY = 86_400_000L;

  /** A date is stored as an unsigned count of days with 1970-01-01 at this value. */
  private static final long EPOCH_DATE = 1L << 31;

  private static final long FIRST_UUID_MILLIS =
      Instant.parse("1582-10-15T00:00:00Z").toEpochMilli();

  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  private static final Pattern CLOCK_TIME =
      Pattern.compile("(\\+?\\d+):(\\+?\\d+):(\\+?\\d+)(?:\\.(\\d{1,9}))?");
  private static final DateTimeFormatter JSON_TIMESTAMP =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSSX", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final List<DateTimeFormatter> TIMESTAMP_FORMATS = timestampFormats();

  private Temporals() {}

  /** A timestamp with no zone is in this JVM's zone, where Cassandra would use the node's. */
  static long parseTimestamp(String text) {
    if (text.equalsIgnoreCase("now")) {
      return System.currentTimeMillis();
    } else if (INTEGER.matcher(text).matches()) {
      return Long.parseLong(text);
    }
    for (DateTimeFormatter format : TIMESTAMP_FORMATS) {
      if (fits(format, text)) {
        return ZonedDateTime.parse(text, format).toInstant().toEpochMilli();
      }
    }
    throw new DateTimeException("no format fits");
  }

  /** Whether a text is a timestamp whose meaning depends on the zone or the clock of its reader. */
  static boolean isLocalTimestamp(String text) {
    return text.equalsIgnoreCase("now")
        || TIMESTAMP_FORMATS.stream()
            .anyMatch(format -> format.getZone() != null && fits(format, text));
  }

  /** Looking first is far cheaper than an exception for each format that does not fit. */
  private static boolean fits(DateTimeFormatter format, String text) {
    ParsePosition position = new ParsePosition(0);
    return format.parseUnresolved(text, position) != null && position.getIndex() == text.length();
  }

  /** Reads {@code 2024-02-29}, or the stored count of days. */
  static ByteBuffer parseDate(String text) {
    return INTEGER.matcher(text).matches()
        ? date(Long.parseLong(text) - EPOCH_DATE)
        : date(LocalDate.parse(text).toEpochDay());
  }

  /** Reads {@code 13:30:54.234}, or nanoseconds since midnight. */
  static long parseTime(String text) {
    if (INTEGER.matcher(text).matches()) {
      return LocalTime.ofNanoOfDay(Long.parseLong(text)).toNanoOfDay();
    }
    Matcher parts = CLOCK_TIME.matcher(text.trim());
    if (!parts.matches()) {
      throw new DateTimeException("not hh:mm:ss");
    }
    String fraction = Objects.requireNonNullElse(parts.group(4), "");
    return LocalTime.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)),
            Integer.parseInt(fraction + "0".repeat(9 - fraction.length())))
        .toNanoOfDay();
  }

  static ByteBuffer date(long epochDay) {
    if (epochDay != (int) epochDay) {
      throw new InvalidValueException("the date is out of range");
    }
    return Numbers.of(epochDay + EPOCH_DATE, Integer.BYTES);
  }

  /** The date of a moment. Before 1970 Cassandra rounds towards 1970, and so must we. */
  public static ByteBuffer dateAt(long millis) {
    return date(Math.floorDiv(millis, 1000) / (MILLIS_PER_DAY / 1000));
  }

  /** The moment of a timestamp, a date or a time UUID. */
  public static long millis(DataType type, ByteBuffer value) {
    if (type.equals(DataTypes.TIMEUUID)) {
      // Before 1970 Cassandra rounds towards 1970 here too, and the driver away from it.
      return (Order.uuid(value).timestamp() / 10 + FIRST_UUID_MILLIS * 1000) / 1000;
    }
    return type.equals(DataTypes.DATE) ? epochDay(value) * MILLIS_PER_DAY : Numbers.toLong(value);
  }

  static long epochDay(ByteBuffer date) {
    return (Numbers.toLong(date) & 0xffff_ffffL) - EPOCH_DATE;
  }

  static String printTimestamp(long millis) {
    return JSON_TIMESTAMP.format(Instant.ofEpochMilli(millis));
  }

  static String printTime(long nanoseconds) {
    long seconds = nanoseconds / NANOS_PER_SECOND;
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d.%09d",
        seconds / 3600 % 24,
        seconds / 60 % 60,
        seconds % 60,
        nanoseconds % NANOS_PER_SECOND);
  }

  private static List<DateTimeFormatter> timestampFormats() {
    List<DateTimeFormatter> formats = new ArrayList<>();
    for (String zone : List.of("", " z", " zzzz", " X", "X", "XXX")) {
      for (String separator : List.of("'T'", " ")) {
        formats.add(
            zoned(
                new DateTimeFormatterBuilder()
                    .appendPattern("y-M-d" + separator + "H:m[:s]")
                    .appendFraction(ChronoField.MILLI_OF_SECOND, 0, 9, true),
                zone));
      }
      DateTimeFormatterBuilder date = new DateTimeFormatterBuilder();
      if (zone.isEmpty()) {
        date.append(DateTimeFormatter.ISO_LOCAL_DATE);
      } else {
        date.appendPattern("yyyy-MM-dd");
      }
      formats.add(zoned(date.parseDefaulting(ChronoField.NANO_OF_DAY, 0), zone));
    }
    return List.copyOf(formats);
  }

  private static DateTimeFormatter zoned(DateTimeFormatterBuilder format, String zonePattern) {
    return zonePattern.isEmpty()
        ? format.toFormatter(Locale.US).withZone(ZoneId.systemDefault())
        : format.appendPattern(zonePattern).toFormatter(Locale.US);
  }
}
