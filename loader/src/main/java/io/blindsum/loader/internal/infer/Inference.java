package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.loader.dialect.CsvDialect;
import io.blindsum.loader.internal.value.TimeFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the surveys how each column is read. Where two readings give different values and
 * nothing in the files chooses between them, it refuses. Messages name columns and lines, never
 * values.
 */
public final class Inference {
  private final List<ColumnSurvey> surveys;
  private final ValueOptions options;
  private final boolean commaCountry;
  private final Consumer<String> notes;
  private final List<String> doubts = new ArrayList<>();

  private Inference(
      List<ColumnSurvey> surveys,
      ValueOptions options,
      boolean commaCountry,
      Consumer<String> notes) {
    this.surveys = surveys;
    this.options = options;
    this.commaCountry = commaCountry;
    this.notes = notes;
  }

  /**
   * Returns each column's spelling under its name, in the order of the surveys.
   *
   * @param commaCountry whether the files' separator makes 1.234 as likely to be a whole number
   * @throws BlindsumException listing every ambiguous column with the option that settles it
   */
  public static Map<String, ColumnFormat> decide(
      List<ColumnSurvey> surveys,
      ValueOptions options,
      boolean commaCountry,
      Consumer<String> notes) {
    Inference inference = new Inference(surveys, options, commaCountry, notes);
    Map<String, ColumnFormat> spellings = new LinkedHashMap<>();
    surveys.forEach(column -> spellings.put(column.name, inference.decide(column)));
    if (!inference.doubts.isEmpty()) {
      throw new BlindsumException(String.join("\n", inference.doubts));
    }
    return spellings;
  }

  private ColumnFormat decide(ColumnSurvey column) {
    boolean numeric = isNumeric(column);
    boolean comma = numeric && decimalComma(column);
    NumberEvidence.Extent extent = column.numbers.extent(comma);
    DataType type =
        column.declared != null ? column.declared : numeric ? extent.type() : otherType(column);
    boolean dayFirst = ColumnSurvey.isDated(type) && dayFirst(column);
    TimeFormat format =
        ColumnSurvey.isDated(type) && column.declared != null
            ? timeFormat(column, type)
            : column.timeFormat;
    refuseUnreadable(column, numeric);
    new ColumnNotes(column, type, options, notes).report();
    return new ColumnFormat(
        type,
        comma,
        dayFirst,
        format,
        extent.scale(),
        extent.wholeDigits(),
        column.values,
        column.characters);
  }

  private static boolean isNumeric(ColumnSurvey column) {
    return column.declared != null
        ? CqlTypes.isNumeric(column.declared)
        : column.numbers.looksLikeNumbers()
            && !column.needsEmptyText()
            && !column.mergesAsNumber
            && !(column.timeFormat != null && column.times.looksLikeTimes());
  }

  private static DataType otherType(ColumnSurvey column) {
    if (column.needsEmptyText()) {
      return DataTypes.TEXT;
    } else if (column.times.looksLikeTimes()) {
      return column.times.type();
    } else if (column.looksLikeBooleans()) {
      return DataTypes.BOOLEAN;
    }
    return column.looksLikeUuids() ? DataTypes.UUID : DataTypes.TEXT;
  }

  private boolean decimalComma(ColumnSurvey column) {
    Boolean stated = options.decimalComma().get(column.name);
    TwoReadings marks = column.numbers.marks;
    String settle = "--decimal-mark %1$s=point or --decimal-mark %1$s=comma".formatted(column.name);
    if (stated != null) {
      return stated;
    } else if (marks.isMixed()) {
      doubt(
          column,
          "has both decimal points and decimal commas by line " + marks.firstMixedLine(),
          settle);
    } else if (marks.isInDoubt()) {
      boolean likePoint =
          !commaCountry && !column.numbers.hasCommaInDoubt() && column.statedScale >= 3;
      boolean point =
          likePoint
              || (!commaCountry
                  && any(other -> isNumeric(other) && other.numbers.marks.provesFirst()));
      boolean comma = any(other -> isNumeric(other) && other.numbers.marks.provesSecond());
      if (point == comma) {
        String like = column.numbers.hasCommaInDoubt() ? "1,234" : "1.234";
        doubt(
            column,
            "is ambiguous: in a number like %s (line %d) the mark may be decimal or set off thousands"
                .formatted(like, marks.firstDoubtLine()),
            settle);
      } else if (!likePoint) {
        notes.accept(
            "Column %s is read with a decimal %s, as other columns are; --decimal-mark overrides that."
                .formatted(column.name, comma ? "comma" : "point"));
      }
      return comma;
    }
    return marks.provesSecond();
  }

  /** Settles what numbers in a column of dates or timestamps count. */
  private @Nullable TimeFormat timeFormat(ColumnSurvey column, DataType type) {
    boolean timestamp = type.equals(DataTypes.TIMESTAMP);
    if (column.timeFormat != null) {
      return column.timeFormat;
    } else if (options.dialect() == CsvDialect.CQLSH) {
      return timestamp ? TimeFormat.EPOCH_MILLIS : TimeFormat.EPOCH_DAYS;
    } else if (timestamp && column.times.countsMillis()) {
      return TimeFormat.EPOCH_MILLIS;
    } else if (column.times.firstCountLine() > 0 && !column.times.orders.takesMost()) {
      doubt(
          column,
          "has a number on line %d that may count time in several units"
              .formatted(column.times.firstCountLine()),
          "--time-format %1$s=epoch-seconds, --time-format %1$s=epoch-millis, or another unit or a pattern"
              .formatted(column.name));
    }
    return null;
  }

  private void refuseUnreadable(ColumnSurvey column, boolean numeric) {
    if (numeric && column.numbers.secondCurrencyLine() > 0) {
      doubts.add(
          "Column %1$s has a second currency on line %2$d, and a sum of both would be wrong. Load each into a table of its own, or pass --type %1$s=text for a new table."
              .formatted(column.name, column.numbers.secondCurrencyLine()));
    }
    if (column.base64Line > 0 && options.dialect() != CsvDialect.DSBULK) {
      doubt(
          column,
          "has a blob without 0x on line " + column.base64Line,
          "--dialect dsbulk if that is Base64");
    }
  }

  private boolean dayFirst(ColumnSurvey column) {
    if (column.times.shortYearLine() > 0 && options.firstYear() == null) {
      doubt(
          column,
          "has a two-digit year on line " + column.times.shortYearLine(),
          "--first-year 1950 (for 1950 to 2049) or another year, with --time-format if the year comes first");
    }
    Boolean stated = options.dayFirst().get(column.name);
    TwoReadings orders = column.times.orders;
    String settle = "--date-order %1$s=dmy or --date-order %1$s=mdy".formatted(column.name);
    if (stated != null) {
      return stated;
    } else if (orders.isMixed()) {
      doubt(
          column,
          "has dates with the day first and dates with the month first by line "
              + orders.firstMixedLine(),
          settle);
    } else if (orders.isInDoubt()) {
      doubt(
          column,
          "is ambiguous: no day is past 12, so the date on line %d may have its day or its month first"
              .formatted(orders.firstDoubtLine()),
          settle);
    }
    return orders.provesSecond();
  }

  private boolean any(Predicate<ColumnSurvey> condition) {
    return surveys.stream().anyMatch(condition);
  }

  private void doubt(ColumnSurvey column, String what, String option) {
    String asText = column.declared == null ? ", or --type " + column.name + "=text" : "";
    doubts.add("Column %s %s. Pass %s%s.".formatted(column.name, what, option, asText));
  }
}
