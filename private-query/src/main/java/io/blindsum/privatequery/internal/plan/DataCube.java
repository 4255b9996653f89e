package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.Formula;
import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.table.Grouping;
import io.blindsum.privatequery.internal.table.RowGroup;
import io.blindsum.privatequery.internal.table.TableData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The sums of the rows that agree on their group and on every filtered column. Immutable. */
final class DataCube {
  private final List<RowGroup> groups;
  private final int entries;
  private final int linesPerChannel;
  private final SlotDigits digits;

  /** By measure, and then by group, outer point and inner point. An empty cell is null. */
  private final List<@Nullable BigInteger[]> cells;

  private final int[] measureOfChannel;
  private final int[] placeOfChannel;

  DataCube(
      TableData table,
      QueryShape shape,
      DictionaryGrid inner,
      DictionaryGrid outer,
      int digitBits,
      WorkMeter meter) {
    Grouping grouping =
        new Grouping(table, shape.groupBy(), meter.rowCounter(RowCosts.ofGrouping(shape)));
    int points = outer.size();
    groups = grouping.groups();
    entries = inner.size();
    linesPerChannel = groups.size() * points;
    int[] cellOfRow = new int[table.info().rows()];
    IntConsumer counter = meter.rowCounter(RowCosts.ofLookups(table.info(), shape));
    Arrays.parallelSetAll(
        cellOfRow,
        row -> {
          counter.accept(row);
          return (grouping.groupOf(row) * points + outer.pointOf(table, row)) * entries
              + inner.pointOf(table, row);
        });
    cells =
        ParallelTasks.map(
            shape.measures().size(),
            measure -> sum(table, shape.measures().get(measure), cellOfRow, meter));
    digits = SlotDigits.covering(digitBits, cells.stream().map(DataCube::mostBits).toList());
    measureOfChannel = new int[digits.channels()];
    placeOfChannel = new int[digits.channels()];
    for (int measure = 0, channel = 0; measure < cells.size(); measure++) {
      for (int place = 0; place < digits.counts().get(measure); place++, channel++) {
        measureOfChannel[channel] = measure;
        placeOfChannel[channel] = place;
      }
    }
  }

  List<RowGroup> groups() {
    return groups;
  }

  SlotDigits digits() {
    return digits;
  }

  /** The lines of the matrix, ordered by channel, group and outer point. */
  int lines() {
    return measureOfChannel.length * linesPerChannel;
  }

  /** Returns an element of the matrix, or 0 outside it. */
  long element(int line, int entry) {
    if (line >= lines() || entry >= entries) {
      return 0;
    }
    int channel = line / linesPerChannel;
    BigInteger sum = cells.get(measureOfChannel[channel])[line % linesPerChannel * entries + entry];
    return sum == null ? 0 : digits.digit(sum, placeOfChannel[channel]);
  }

  private @Nullable BigInteger[] sum(
      TableData table, Formula measure, int[] cellOfRow, WorkMeter meter) {
    boolean alwaysZero = measure.bound(table.info()).signum() == 0;
    @Nullable BigInteger[] sums = new BigInteger[alwaysZero ? 0 : linesPerChannel * entries];
    IntConsumer counter = meter.rowCounter(RowCosts.ofFormula(measure) + RowCosts.CELL_STEPS);
    for (int row = 0; row < cellOfRow.length && !alwaysZero; row++) {
      counter.accept(row);
      BigDecimal value = measure.evaluate(table, row);
      if (value != null) {
        BigInteger earlier = sums[cellOfRow[row]];
        sums[cellOfRow[row]] =
            earlier == null ? value.unscaledValue() : earlier.add(value.unscaledValue());
      }
    }
    return sums;
  }

  private static int mostBits(@Nullable BigInteger[] sums) {
    int bits = 0;
    for (BigInteger sum : sums) {
      bits = sum == null ? bits : Math.max(bits, sum.abs().bitLength());
    }
    return bits;
  }
}
