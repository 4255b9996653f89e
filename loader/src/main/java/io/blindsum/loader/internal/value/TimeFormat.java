package io.blindsum.loader.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A stated spelling of dates or times: a count of units since 1970, or a pattern. Immutable. */
public final class TimeFormat {
  private static final Map<String, ChronoUnit> EPOCHS =
      Map.of(
          "epoch-days", ChronoUnit.DAYS,
          "epoch-seconds", ChronoUnit.SECONDS,
          "epoch-millis", ChronoUnit.MILLIS,
          "epoch-micros", ChronoUnit.MICROS,
          "epoch-nanos", ChronoUnit.NANOS);
  private static final Pattern COUNT = Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?");
  private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])(yy|uu)(?![yu])");
  private static final ZonedDateTime EXAMPLE =
      ZonedDateTime.of(2021, 3, 17, 14, 5, 6, 0, ZoneId.of("Europe/Paris"));

  public static final TimeFormat EPOCH_MILLIS = of("epoch-millis");
  public static final TimeFormat EPOCH_DAYS = of("epoch-days");

  private final String spelling;
  private final @Nullable DateTimeFormatter pattern;

  private TimeFormat(String spelling, @Nullable DateTimeFormatter pattern) {
    this.spelling = spelling;
    this.pattern = pattern;
  }

  /**
   * Takes the name of an epoch unit, or a pattern of {@link DateTimeFormatter}.
   *
   * @throws BlindsumException if the pattern does not give a whole date, a time of day or both
   */
  public static TimeFormat of(String spelling) {
    if (EPOCHS.containsKey(spelling)) {
      return new TimeFormat(spelling, null);
    }
    String advice =
        "--time-format takes epoch-days, epoch-seconds, epoch-millis, epoch-micros, epoch-nanos or a pattern such as 'dd.MM.yyyy HH:mm'. '%s' "
            .formatted(spelling);
    try {
      DateTimeFormatter pattern =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(spelling)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      if (!leavesNothingOut(pattern.parse(pattern.format(EXAMPLE)), spelling)) {
        throw new BlindsumException(advice + "gives no whole date or time of day");
      }
      return new TimeFormat(spelling, pattern);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new BlindsumException(advice + "is neither", e);
    }
  }

  /** Catches the usual slips: mm for the month, YYYY, DD, and hh with no a. */
  private static boolean leavesNothingOut(TemporalAccessor parsed, String spelling) {
    String letters = spelling.replaceAll("'[^']*'", "");
    boolean date = parsed.query(TemporalQueries.localDate()) != null;
    boolean time = parsed.query(TemporalQueries.localTime()) != null;
    return (date || time)
        && date == letters.matches(".*[yuYMLdD].*")
        && time == letters.matches(".*[HhKkms].*")
        && !(letters.contains("D") && letters.contains("M"));
  }

  /** The type of a column that is spelt so. */
  public DataType type() {
    if (pattern == null) {
      return EPOCHS.get(spelling) == ChronoUnit.DAYS ? DataTypes.DATE : DataTypes.TIMESTAMP;
    }
    TemporalAccessor parsed = pattern.parse(pattern.format(EXAMPLE));
    if (parsed.query(TemporalQueries.localDate()) == null) {
      return DataTypes.TIME;
    }
    return parsed.query(TemporalQueries.localTime()) == null ? DataTypes.DATE : DataTypes.TIMESTAMP;
  }

  /** Whether any number would fit, so that fitting says nothing about a column's type. */
  public boolean isEpoch() {
    return pattern == null;
  }

  boolean hasShortYear() {
    return pattern != null && SHORT_YEAR.matcher(spelling).find();
  }

  /** Returns null if the text is not spelt so. */
  @Nullable TemporalAccessor parse(String text) {
    try {
      if (pattern != null) {
        return pattern.parse(text);
      } else if (!COUNT.matcher(text).matches()) {
        return null;
      }
      Duration unit = Objects.requireNonNull(EPOCHS.get(spelling)).getDuration();
      BigDecimal millis = new BigDecimal(text).multiply(BigDecimal.valueOf(unit.toNanos(), 6));
      return Instant.ofEpochMilli(millis.setScale(0, RoundingMode.FLOOR).longValueExact())
          .atZone(ZoneOffset.UTC);
    } catch (DateTimeException | ArithmeticException notSo) {
      return null;
    }
  }

  @Override
  public String toString() {
    return spelling;
  }
}
