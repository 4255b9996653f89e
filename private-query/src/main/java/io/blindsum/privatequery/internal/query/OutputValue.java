package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.RowGroup;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** How one value of a result row follows from its group and that group's sums. Immutable. */
sealed interface OutputValue {
  /** Takes each measure's sum, unscaled. */
  @Nullable Comparable<?> value(RowGroup group, BigInteger[] sums);

  /** A GROUP BY column. */
  record KeyValue(int position, ColumnInfo column) implements OutputValue {
    @Override
    public @Nullable Comparable<?> value(RowGroup group, BigInteger[] sums) {
      return group.key().get(position).map(column::valueOf).orElse(null);
    }
  }

  record CountValue(int measure) implements OutputValue {
    @Override
    public Long value(RowGroup group, BigInteger[] sums) {
      return sums[measure].longValueExact();
    }
  }

  /** A SUM or an AVG, which is null if the measure {@code count} says that it has no values. */
  record SumValue(int measure, int count, int scale, boolean average) implements OutputValue {
    private static final int FURTHER_PLACES = 10;

    @Override
    public @Nullable BigDecimal value(RowGroup group, BigInteger[] sums) {
      if (sums[count].signum() == 0) {
        return null;
      }
      BigDecimal sum = new BigDecimal(sums[measure], scale);
      return average
          ? sum.divide(new BigDecimal(sums[count]), scale + FURTHER_PLACES, RoundingMode.HALF_EVEN)
          : sum;
    }
  }
}
