package io.blindsum.privatequery.internal.sql;

import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.Group;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** How one value of a result row follows from its group and that group's sums. Immutable. */
sealed interface Output {
  /** Takes each measure's sum, unscaled. */
  @Nullable Comparable<?> value(Group group, BigInteger[] sums);

  /** A GROUP BY column. */
  record Key(int position, ColumnInfo column) implements Output {
    @Override
    public @Nullable Comparable<?> value(Group group, BigInteger[] sums) {
      return group.key().get(position).map(column::valueOf).orElse(null);
    }
  }

  record Count(int measure) implements Output {
    @Override
    public Long value(Group group, BigInteger[] sums) {
      return sums[measure].longValueExact();
    }
  }

  /** A SUM or an AVG, which is null if the measure {@code count} says that it has no values. */
  record Sum(int measure, int count, int scale, boolean average) implements Output {
    private static final int FURTHER_PLACES = 10;

    @Override
    public @Nullable BigDecimal value(Group group, BigInteger[] sums) {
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
