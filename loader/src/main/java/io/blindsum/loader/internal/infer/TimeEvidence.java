package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;

/** What a column's values look like as dates and times: first month first, then day first. */
final class TimeEvidence {
  final Rivals orders = new Rivals();
  private final Moment moment;
  private boolean sawDate;
  private boolean sawTime;
  private boolean sawTimeAlone;
  private boolean sawClearOne;
  private boolean sawShortYear;
  private boolean sawLocalTime;
  private long finerThanMillis;

  TimeEvidence(Moment moment) {
    this.moment = moment;
  }

  void add(char[] text, int from, int to, long line) {
    boolean monthFirst = moment.read(text, from, to, false);
    long day = moment.epochDay();
    if (monthFirst) {
      note();
    }
    if (!moment.isOrdered()) {
      orders.add(monthFirst, monthFirst, false, line);
      return;
    }
    boolean dayFirst = moment.read(text, from, to, true);
    if (dayFirst && !monthFirst) {
      note();
    }
    orders.add(monthFirst, dayFirst, day != moment.epochDay(), line);
  }

  private void note() {
    sawDate |= moment.hasDate();
    sawTime |= moment.hasTime();
    sawTimeAlone |= !moment.hasDate();
    sawClearOne |= !moment.isLoose();
    sawShortYear |= moment.hasShortYear();
    sawLocalTime |= moment.hasTime() && !moment.hasOffset();
    finerThanMillis += moment.nanoOfDay() % 1_000_000 == 0 ? 0 : 1;
  }

  boolean looksLikeTimes() {
    return orders.takesAll() && sawClearOne && !(sawDate && sawTimeAlone);
  }

  DataType type() {
    return !sawDate ? DataTypes.TIME : sawTime ? DataTypes.TIMESTAMP : DataTypes.DATE;
  }

  boolean sawClearOne() {
    return sawClearOne;
  }

  boolean sawShortYear() {
    return sawShortYear;
  }

  boolean sawLocalTime() {
    return sawLocalTime;
  }

  long finerThanMillis() {
    return finerThanMillis;
  }
}
