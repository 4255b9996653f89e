package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlTypes;
import java.util.function.Consumer;

/** Tells of each reading of a column that the user might not expect. No note holds a value. */
record ColumnNotes(
    ColumnSurvey column, DataType type, ValueOptions options, Consumer<String> notes) {
  void report() {
    boolean text = CqlTypes.isText(type);
    long nulls = text ? column.nullTexts : column.nullWords;
    if (nulls > 0 && options.nulls() == null) {
      note(
          "has %,d words such as NULL that are read as null; --null sets those words"
              .formatted(nulls));
    }
    if (text && column.escapedFormulas > 0 && options.unescapeFormulas()) {
      note(
          "has %,d formulas behind an apostrophe, which is dropped; --no-unescape-formulas keeps it"
              .formatted(column.escapedFormulas));
    }
    if (CqlTypes.isNumeric(type) && column.numbers.hasCurrency()) {
      note("holds amounts of one currency, whose sign is dropped");
    }
    if (type.equals(DataTypes.TIMESTAMP)) {
      if (column.times.sawLocalTime() && options.zone() == null) {
        note("has times with no zone, which are read as UTC; --time-zone names another");
      }
      if (column.times.finerThanMillis() > 0) {
        note(
            "has %,d times that are cut to milliseconds, as Cassandra keeps no more"
                .formatted(column.times.finerThanMillis()));
      }
    }
    if (column.declared == null && column.values > 0) {
      reportNearMiss();
    }
  }

  private void reportNearMiss() {
    TwoReadings marks = column.numbers.marks;
    TwoReadings orders = column.times.orders;
    DataType number = column.numbers.extent(marks.provesSecond()).type();
    if (!type.equals(DataTypes.TEXT)) {
      if (CqlTypes.isNumeric(type) && column.name.matches("(.*_)?date")) {
        note(
            "holds numbers, and stays numbers. If they are a spreadsheet's dates, save them as dates");
      }
    } else if (column.mergesAsNumber) {
      note("stays text, since some of its keys differ only in how a number is spelt");
    } else if (marks.takesMost() && column.numbers.secondCurrencyLine() > 0) {
      note(
          "stays text, as line %d has a second currency, and a sum of both would be wrong"
              .formatted(column.numbers.secondCurrencyLine()));
    } else if (marks.takesAll() && column.numbers.sawCode()) {
      staysText(marks, "a number", number);
    } else if (marks.takesMost() && !column.numbers.sawCode()) {
      staysText(marks, "a number", number);
    } else if (orders.takesMost() && column.times.sawClearOne()) {
      staysText(orders, "a date or time", column.times.type());
    }
  }

  private void staysText(TwoReadings readings, String what, DataType other) {
    String option = "--type " + column.name + "=" + CqlTypes.canonicalName(other);
    if (readings.misfits() == 0) {
      note("stays text, so that each value stays as it is spelt; " + option + " overrides that");
      return;
    }
    String more = readings.misfits() == 1 ? "" : " and %,d more".formatted(readings.misfits() - 1);
    note(
        "stays text, as line %d%s did not hold %s; %s rejects such rows instead"
            .formatted(readings.firstMisfitLine(), more, what, option));
  }

  private void note(String text) {
    notes.accept("Column " + column.name + " " + text + ".");
  }
}
