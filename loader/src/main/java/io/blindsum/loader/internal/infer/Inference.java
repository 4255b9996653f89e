package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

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
   * Returns a spelling for each survey.
   *
   * @param commaCountry whether the files' separator makes 1.234 as likely to be a whole number
   * @throws BlindsumException listing every ambiguous column with the option that settles it
   */
  public static List<Spelling> decide(
      List<ColumnSurvey> surveys,
      ValueOptions options,
      boolean commaCountry,
      Consumer<String> notes) {
    Inference inference = new Inference(surveys, options, commaCountry, notes);
    List<Spelling> spellings = surveys.stream().map(inference::decide).toList();
    if (!inference.doubts.isEmpty()) {
      throw new BlindsumException(String.join("\n", inference.doubts));
    }
    return spellings;
  }

  private Spelling decide(ColumnSurvey column) {
    boolean numeric = isNumeric(column);
    boolean comma = numeric && decimalComma(column);
    NumberEvidence.Extent extent = column.numbers.extent(comma);
    DataType type =
        column.declared != null ? column.declared : numeric ? extent.type() : otherType(column);
    boolean dayFirst = ColumnSurvey.isDated(type) && dayFirst(column);
    report(column, type);
    return new Spelling(
        type,
        comma,
        dayFirst,
        extent.scale(),
        extent.wholeDigits(),
        column.values,
        column.characters);
  }

  private static boolean isNumeric(ColumnSurvey column) {
    return column.declared != null
        ? CqlTypes.isNumeric(column.declared)
        : column.numbers.looksLikeNumbers() && !column.needsEmptyText();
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
    Rivals marks = column.numbers.marks;
    String settle = "--decimal-mark %1$s=point or --decimal-mark %1$s=comma".formatted(column.name);
    if (stated != null) {
      return stated;
    } else if (marks.isMixed()) {
      doubt(column, "has both decimal points and decimal commas", settle);
    } else if (marks.isInDoubt()) {
      boolean point = any(other -> isNumeric(other) && other.numbers.marks.provesFirst());
      boolean comma = any(other -> isNumeric(other) && other.numbers.marks.provesSecond());
      boolean usualPoint = !comma && !commaCountry && !column.numbers.hasCommaInDoubt();
      if (point == comma && !usualPoint) {
        String like = column.numbers.hasCommaInDoubt() ? "1,234" : "1.234";
        doubt(
            column,
            "is ambiguous: in a number like %s (line %d) the mark may be decimal or set off thousands"
                .formatted(like, marks.firstDoubtLine()),
            settle);
      } else if (!usualPoint) {
        note(
            column,
            "is read with a decimal %s, as other columns are; --decimal-mark overrides that"
                .formatted(comma ? "comma" : "point"));
      }
      return comma;
    }
    return marks.provesSecond();
  }

  private boolean dayFirst(ColumnSurvey column) {
    if (column.times.sawShortYear() && options.firstYear() == null) {
      doubt(column, "has two-digit years", "--first-year 1950 (for 1950 to 2049) or another year");
    }
    Boolean stated = options.dayFirst().get(column.name);
    Rivals orders = column.times.orders;
    String settle = "--date-order %1$s=dmy or --date-order %1$s=mdy".formatted(column.name);
    if (stated != null) {
      return stated;
    } else if (orders.isMixed()) {
      doubt(column, "has dates with the day first and dates with the month first", settle);
    } else if (orders.isInDoubt()) {
      doubt(
          column,
          "is ambiguous: no day is past 12, so the date on line %d may have its day or its month first"
              .formatted(orders.firstDoubtLine()),
          settle);
    }
    return orders.provesSecond();
  }

  /** Tells of each reading that the user might not expect. */
  private void report(ColumnSurvey column, DataType type) {
    boolean text = type.equals(DataTypes.TEXT) || type.equals(DataTypes.ASCII);
    long nulls = text ? column.nullTexts : column.nullWords;
    if (nulls > 0 && options.nulls() == null) {
      note(
          column,
          "has %,d words such as NULL that are read as null; --null sets those words"
              .formatted(nulls));
    }
    if (text && column.escapedFormulas > 0 && options.unescapeFormulas()) {
      note(
          column,
          "has %,d formulas behind an apostrophe, which is dropped; --no-unescape-formulas keeps it"
              .formatted(column.escapedFormulas));
    }
    if (type.equals(DataTypes.TIMESTAMP)) {
      if (column.times.sawLocalTime() && options.zone() == null) {
        note(column, "has times with no zone, which are read as UTC; --time-zone names another");
      }
      if (column.times.finerThanMillis() > 0) {
        note(
            column,
            "has %,d times that are cut to milliseconds, as Cassandra keeps no more"
                .formatted(column.times.finerThanMillis()));
      }
    }
    if (column.declared == null && column.values > 0) {
      reportNearMiss(column, type);
    }
  }

  private void reportNearMiss(ColumnSurvey column, DataType type) {
    Rivals marks = column.numbers.marks;
    Rivals orders = column.times.orders;
    DataType number = column.numbers.extent(marks.provesSecond()).type();
    if (!type.equals(DataTypes.TEXT)) {
      if (CqlTypes.isNumeric(type) && column.name.matches("(.*_)?date")) {
        note(
            column,
            "holds numbers, and stays numbers. If they are a spreadsheet's dates, save them as dates");
      }
    } else if (marks.takesMost() && !column.numbers.sawCode()) {
      staysText(column, marks, "a number", number);
    } else if (orders.takesMost() && column.times.sawClearOne()) {
      staysText(column, orders, "a date or time", column.times.type());
    }
  }

  private void staysText(ColumnSurvey column, Rivals readings, String what, DataType type) {
    String option = "--type " + column.name + "=" + CqlTypes.canonicalName(type);
    if (readings.misfits() == 0) {
      note(
          column,
          "stays text, so that each value stays as it is spelt; " + option + " overrides that");
      return;
    }
    String more = readings.misfits() == 1 ? "" : " and %,d more".formatted(readings.misfits() - 1);
    note(
        column,
        "stays text, as line %d%s did not hold %s; %s rejects such rows instead"
            .formatted(readings.firstMisfitLine(), more, what, option));
  }

  private boolean any(Predicate<ColumnSurvey> condition) {
    return surveys.stream().anyMatch(condition);
  }

  private void note(ColumnSurvey column, String text) {
    notes.accept("Column " + column.name + " " + text + ".");
  }

  private void doubt(ColumnSurvey column, String what, String option) {
    String asText = column.declared == null ? ", or --type " + column.name + "=text" : "";
    doubts.add("Column %s %s. Pass %s%s.".formatted(column.name, what, option, asText));
  }
}
