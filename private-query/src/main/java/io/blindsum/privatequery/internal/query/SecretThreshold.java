package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.ColumnInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The secret half of a comparison: whether it holds below, at and above one code of its column, and
 * for null. Every operator and every constant takes this one form, be the constant out of range,
 * between two values, absent or null, so nothing downstream has a special case. Immutable.
 *
 * @param pivot a code within the column's range
 */
public record SecretThreshold(
    long pivot, boolean below, boolean at, boolean above, boolean whenNull) {
  /**
   * Makes the cut of {@code column OPERATOR constant}.
   *
   * @param constant in the units of the column's codes, or null for SQL's NULL
   * @param operator whether it holds, given the sign of column minus constant
   */
  public static SecretThreshold of(
      ColumnInfo column, IntPredicate operator, @Nullable BigDecimal constant) {
    if (constant == null) {
      return new SecretThreshold(column.least(), false, false, false, false);
    }
    BigDecimal pivot =
        constant
            .setScale(0, RoundingMode.FLOOR)
            .max(BigDecimal.valueOf(column.least()))
            .min(BigDecimal.valueOf(column.greatest()));
    return new SecretThreshold(
        pivot.longValueExact(),
        operator.test(-1),
        operator.test(pivot.compareTo(constant)),
        operator.test(1),
        false);
  }

  /** Makes the cut of {@code IS NULL}, or of its negation. */
  public static SecretThreshold ofNullness(ColumnInfo column, boolean isNull) {
    return new SecretThreshold(column.least(), !isNull, !isNull, !isNull, isNull);
  }

  public boolean holds(@Nullable Long code) {
    if (code == null) {
      return whenNull;
    } else if (code == pivot) {
      return at;
    }
    return code < pivot ? below : above;
  }

  @Override
  public String toString() {
    return "Cut[secret]";
  }
}
