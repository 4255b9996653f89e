package io.blindsum.internal.expression;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Numbers;
import io.blindsum.internal.value.Temporals;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves times by durations, and rounds them down. Months follow {@link GregorianCalendar}, as in
 * Cassandra, so dates before 1582 are Julian.
 */
final class TimeFunctions {
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final int MONTHS_PER_YEAR = 12;

  private TimeFunctions() {}

  /** A timestamp or a date plus a duration, times a sign. */
  static List<Signature> shift(int sign) {
    return Stream.of(DataTypes.TIMESTAMP, DataTypes.DATE)
        .map(
            type ->
                Signature.strict(
                    List.of(type, DataTypes.DURATION),
                    type,
                    values ->
                        momentAs(
                            type,
                            shift(
                                Temporals.millis(type, values.get(0)),
                                stepFor(type, values.get(1)),
                                sign))))
        .toList();
  }

  static List<Signature> floor() {
    List<Signature> overloads = new ArrayList<>();
    for (DataType type : List.of(DataTypes.TIMESTAMP, DataTypes.TIMEUUID, DataTypes.DATE)) {
      DataType result = type.equals(DataTypes.DATE) ? type : DataTypes.TIMESTAMP;
      Function<List<ByteBuffer>, @Nullable ByteBuffer> body =
          values ->
              momentAs(
                  result,
                  floor(
                      Temporals.millis(type, values.get(0)),
                      stepFor(result, values.get(1)),
                      values.size() > 2 ? Temporals.millis(result, values.get(2)) : 0));
      overloads.add(Signature.strict(List.of(type, DataTypes.DURATION), result, body));
      overloads.add(Signature.strict(List.of(type, DataTypes.DURATION, result), result, body));
    }
    overloads.add(
        Signature.strict(
            List.of(DataTypes.TIME, DataTypes.DURATION),
            DataTypes.TIME,
            values ->
                ByteRow.bytesOf(
                    floorOfDay(Numbers.toLong(values.get(0)), durationOf(values.get(1))))));
    return overloads;
  }

  private static long shift(long millis, CqlDuration by, int sign) {
    if (by.getMonths() == 0) {
      return millis + sign * fixedMillis(by);
    }
    Calendar moment = calendarAt(millis);
    moment.add(Calendar.MONTH, sign * by.getMonths());
    // Beside months, Cassandra keeps the milliseconds in an int.
    return moment.getTimeInMillis()
        + Temporals.MILLIS_PER_DAY * sign * by.getDays()
        + (int) (sign * by.getNanoseconds() / NANOS_PER_MILLI);
  }

  private static long floor(long millis, CqlDuration step, long start) {
    requireForward(step);
    long fixed = fixedMillis(step);
    if (start > millis) {
      throw new InvalidValueException(
          "the start of floor, which is 1970 unless given, lies after a value");
    } else if (step.getMonths() == 0) {
      return fixed == 0 ? millis : millis - (millis - start) % fixed;
    }
    Calendar reached = calendarAt(start);
    int steps = (monthOf(calendarAt(millis)) - monthOf(reached)) / step.getMonths();
    reached.add(Calendar.MONTH, steps * step.getMonths());
    // With whole months Cassandra goes by the month alone, even if that gives a later day.
    for (; fixed != 0 && reached.getTimeInMillis() + steps * fixed > millis; steps--) {
      reached.add(Calendar.MONTH, -step.getMonths());
    }
    return Math.max(start, reached.getTimeInMillis() + steps * fixed);
  }

  private static long floorOfDay(long nanos, CqlDuration step) {
    requireForward(step);
    if (step.getMonths() != 0
        || step.getDays() != 0
        || step.getNanoseconds() > Temporals.MILLIS_PER_DAY * NANOS_PER_MILLI) {
      throw new InvalidValueException("the floor of a time takes a duration of at most 24 hours");
    }
    return step.getNanoseconds() == 0 ? nanos : nanos - nanos % step.getNanoseconds();
  }

  private static void requireForward(CqlDuration step) {
    if (step.getMonths() < 0 || step.getDays() < 0 || step.getNanoseconds() < 0) {
      throw new InvalidValueException("floor takes no negative duration");
    }
  }

  /** A duration that is no finer than the values of a type. */
  private static CqlDuration stepFor(DataType type, ByteBuffer value) {
    CqlDuration step = durationOf(value);
    boolean days = type.equals(DataTypes.DATE);
    if (days ? step.getNanoseconds() != 0 : step.getNanoseconds() % NANOS_PER_MILLI != 0) {
      throw new InvalidValueException(
          "a "
              + CqlTypes.canonicalName(type)
              + " takes a duration of whole "
              + (days ? "days" : "milliseconds"));
    }
    return step;
  }

  private static CqlDuration durationOf(ByteBuffer value) {
    return new ByteRow(value.duplicate()).get(0, TypeCodecs.DURATION);
  }

  private static long fixedMillis(CqlDuration duration) {
    return duration.getDays() * Temporals.MILLIS_PER_DAY
        + duration.getNanoseconds() / NANOS_PER_MILLI;
  }

  private static ByteBuffer momentAs(DataType type, long millis) {
    return type.equals(DataTypes.DATE) ? Temporals.dateAt(millis) : ByteRow.bytesOf(millis);
  }

  private static int monthOf(Calendar moment) {
    return moment.get(Calendar.YEAR) * MONTHS_PER_YEAR + moment.get(Calendar.MONTH);
  }

  private static Calendar calendarAt(long millis) {
    Calendar moment = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    moment.setTimeInMillis(millis);
    return moment;
  }
}
