package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.ColumnData;
import io.blindsum.privatequery.internal.table.ColumnInfo;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.internal.table.TableInfo;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Exact arithmetic on the numbers of one row. A null operand makes the result null. Immutable. */
public sealed interface Formula {
  Formula ONE = new Literal(BigDecimal.ONE);

  /** Returns the value, which has the same scale in every row. */
  @Nullable BigDecimal evaluate(TableData table, int row);

  /** Returns a number of that scale which no value exceeds in magnitude. */
  BigDecimal bound(TableInfo table);

  /** A numeric column. */
  record ColumnValue(int column) implements Formula {
    @Override
    public @Nullable BigDecimal evaluate(TableData table, int row) {
      ColumnData data = table.column(column);
      return data.isNull(row) ? null : BigDecimal.valueOf(data.code(row), data.info().scale());
    }

    @Override
    public BigDecimal bound(TableInfo table) {
      ColumnInfo info = table.column(column);
      BigDecimal least = BigDecimal.valueOf(info.least(), info.scale());
      return least.abs().max(BigDecimal.valueOf(info.greatest(), info.scale()).abs());
    }
  }

  /** 1 where a column of any kind is not null, so that a count is a sum like any other. */
  record Present(int column) implements Formula {
    @Override
    public @Nullable BigDecimal evaluate(TableData table, int row) {
      return table.column(column).isNull(row) ? null : BigDecimal.ONE;
    }

    @Override
    public BigDecimal bound(TableInfo table) {
      return BigDecimal.ONE;
    }
  }

  /** A number whose scale is not negative. */
  record Literal(BigDecimal value) implements Formula {
    /** The limit for its scale and for its digits. */
    public static final int MOST_DIGITS = 38;

    @Override
    public BigDecimal evaluate(TableData table, int row) {
      return value;
    }

    @Override
    public BigDecimal bound(TableInfo table) {
      return value.abs();
    }
  }

  enum ArithmeticOperator {
    ADD,
    SUBTRACT,
    MULTIPLY
  }

  record Calculation(ArithmeticOperator operator, Formula left, Formula right) implements Formula {
    @Override
    public @Nullable BigDecimal evaluate(TableData table, int row) {
      BigDecimal first = left.evaluate(table, row);
      BigDecimal second = right.evaluate(table, row);
      if (first == null || second == null) {
        return null;
      }
      return switch (operator) {
        case ADD -> first.add(second);
        case SUBTRACT -> first.subtract(second);
        case MULTIPLY -> first.multiply(second);
      };
    }

    @Override
    public BigDecimal bound(TableInfo table) {
      return operator == ArithmeticOperator.MULTIPLY
          ? left.bound(table).multiply(right.bound(table))
          : left.bound(table).add(right.bound(table));
    }
  }
}
