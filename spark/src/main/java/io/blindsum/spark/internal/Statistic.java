package io.blindsum.spark.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.NumberType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** What is made of a total, in the type that Spark gives it for a plain column of the connector. */
public enum Statistic {
  SUM,
  AVERAGE;

  private static final int PRECISION = DecimalType.MAX_PRECISION();
  private static final int CONNECTOR_SCALE = 18;
  private static final int FURTHER_SCALE_OF_AVERAGE = 4;

  DataType type(NumberType column, int columnScale) {
    if (column == NumberType.DECIMAL || column == NumberType.VARINT) {
      int scale = column == NumberType.VARINT ? 0 : Math.max(CONNECTOR_SCALE, columnScale);
      return DataTypes.createDecimalType(
          PRECISION, Math.min(PRECISION, this == SUM ? scale : scale + FURTHER_SCALE_OF_AVERAGE));
    }
    return this == SUM && column.isInteger() ? DataTypes.LongType : DataTypes.DoubleType;
  }

  /** Throws where Spark would wrap around, or give null. */
  Object value(BigDecimal total, long count, DataType type) {
    BigDecimal divisor = BigDecimal.valueOf(this == SUM ? 1 : count);
    try {
      if (type instanceof DecimalType decimal) {
        BigDecimal value =
            total.divide(
                divisor,
                decimal.scale(),
                this == SUM ? RoundingMode.UNNECESSARY : RoundingMode.HALF_UP);
        if (value.precision() > decimal.precision()) {
          throw doesNotFit(type);
        }
        return value;
      } else if (type.equals(DataTypes.LongType)) {
        return total.longValueExact();
      }
      return total.divide(divisor, MathContext.DECIMAL128).doubleValue();
    } catch (ArithmeticException overflow) {
      throw doesNotFit(type);
    }
  }

  private static BlindsumException doesNotFit(DataType type) {
    return new BlindsumException(
        "the result does not fit Spark's %s. PartialSum.decrypt gives totals of any size"
            .formatted(type.simpleString()));
  }
}
