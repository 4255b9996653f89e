package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.VectorType;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.plan.AggregateTerm;
import io.blindsum.internal.plan.AggregateTerm.AggregateKind;
import io.blindsum.internal.value.CqlArithmetic;
import io.blindsum.internal.value.NumberType;
import io.blindsum.internal.value.TypedValue;
import io.blindsum.internal.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The running state of one aggregate over one group. Not thread-safe. */
sealed interface Fold {
  /** Takes the argument's value in the next row. */
  void add(@Nullable ByteBuffer value);

  /** Takes the state of the same aggregate over the rows that come next. */
  void merge(Fold later);

  TypedValue result();

  /** The length of what it keeps, if that can be large. */
  default long valueBytes() {
    return 0;
  }

  static Fold of(AggregateTerm aggregate, DataType type) {
    return switch (aggregate.kind()) {
      case COUNT -> new Count();
      case SUM, AVG ->
          type instanceof VectorType vector
                  && aggregate.source() instanceof AggregateTerm.EncryptedInput
              ? new VectorTotal(aggregate.kind(), vector)
              : new Total(aggregate, NumberType.of(type));
      case MIN, MAX, FIRST, OPAQUE -> new Pick(aggregate.kind(), type);
    };
  }

  /** COUNT. */
  final class Count implements Fold {
    private long count;

    @Override
    public void add(@Nullable ByteBuffer value) {
      count += value == null ? 0 : 1;
    }

    void add(long rows) {
      count += rows;
    }

    @Override
    public void merge(Fold later) {
      count += ((Count) later).count;
    }

    @Override
    public TypedValue result() {
      return new TypedValue(DataTypes.BIGINT, ByteBuffer.allocate(Long.BYTES).putLong(0, count));
    }
  }

  /** Keeps one of the values: the least, the greatest or the first. */
  final class Pick implements Fold {
    private final AggregateKind kind;
    private final DataType type;
    private @Nullable ByteBuffer kept;
    private boolean seen;

    Pick(AggregateKind kind, DataType type) {
      this.kind = kind;
      this.type = type;
    }

    @Override
    public void add(@Nullable ByteBuffer value) {
      if (!seen || (value != null && beats(value))) {
        // A copy, so that one value does not keep its whole page in memory.
        kept =
            value == null
                ? null
                : ByteBuffer.allocate(value.remaining()).put(value.duplicate()).flip();
        seen = true;
      }
    }

    private boolean beats(ByteBuffer value) {
      return switch (kind) {
        case MIN -> kept == null || Values.compare(type, value, kept) < 0;
        case MAX -> kept == null || Values.compare(type, value, kept) > 0;
        default -> false;
      };
    }

    @Override
    public void merge(Fold later) {
      if (((Pick) later).seen) {
        add(((Pick) later).kept);
      }
    }

    @Override
    public TypedValue result() {
      return new TypedValue(type, kept);
    }

    @Override
    public long valueBytes() {
      return kept == null ? 0 : kept.remaining();
    }
  }

  /** SUM or AVG. It is exact until the result is made, so no split can change it. */
  final class Total implements Fold {

    /** Enough digits that rounding to a double afterwards cannot go the wrong way. */
    private static final MathContext QUOTIENT = new MathContext(1200, RoundingMode.HALF_EVEN);

    private final AggregateTerm aggregate;
    private final NumberType type;
    private BigDecimal sum = BigDecimal.ZERO;

    /** A part of the sum that is kept in a long until it would overflow. */
    private long small;

    private double notFinite;
    private long count;

    Total(AggregateTerm aggregate, NumberType type) {
      this.aggregate = aggregate;
      this.type = type;
    }

    @Override
    public void add(@Nullable ByteBuffer value) {
      if (type == NumberType.INT && value != null && value.remaining() == Integer.BYTES) {
        addSmall(value.getInt(value.position()));
        return;
      } else if (type == NumberType.BIGINT && value != null && value.remaining() == Long.BYTES) {
        addSmall(value.getLong(value.position()));
        return;
      }
      Number number = type.read(value);
      if (number != null) {
        add(number, 1);
      }
    }

    private void addSmall(long value) {
      long next = small + value;
      if (((small ^ next) & (value ^ next)) < 0) {
        carry();
        next = value;
      }
      small = next;
      count++;
    }

    private void carry() {
      if (small != 0) {
        sum = sum.add(BigDecimal.valueOf(small));
        small = 0;
      }
    }

    /** Takes the sum of some values. */
    void add(Number subtotal, long values) {
      count += values;
      if ((subtotal instanceof Double || subtotal instanceof Float)
          && !Double.isFinite(subtotal.doubleValue())) {
        notFinite += subtotal.doubleValue();
        return;
      }
      BigDecimal exact = NumberType.exact(subtotal);
      if (CqlArithmetic.isPastScale(exact)) {
        throw new BlindsumException(aggregate.label() + " met a decimal too large or small to add");
      }
      sum = sum.add(exact);
    }

    @Override
    public void merge(Fold later) {
      Total other = (Total) later;
      other.carry();
      add(other.sum, other.count);
      notFinite += other.notFinite;
    }

    @Override
    public TypedValue result() {
      carry();
      if (count == 0 || !Double.isFinite(notFinite)) {
        return count == 0 ? type.datum(0) : type.datum(notFinite);
      }
      return type.datum(aggregate.kind() == AggregateKind.SUM ? sum() : mean());
    }

    private Number sum() {
      if (!type.isInteger()) {
        // Cells from before the scale was lowered may need more digits than the column has now.
        return type == NumberType.DECIMAL
            ? sum.setScale(Math.max(scale(), sum.stripTrailingZeros().scale()))
            : sum;
      }
      BigInteger whole = sum.toBigInteger();
      if (!type.holds(whole) && !(aggregate.source() instanceof AggregateTerm.PlainInput)) {
        throw new BlindsumException(
            "%s overflows %s. Write sum(cast(x as varint)) in place of sum(x)"
                .formatted(aggregate.label(), type.cql()));
      }
      return whole;
    }

    private Number mean() {
      BigDecimal divisor = BigDecimal.valueOf(count);
      if (type.isInteger()) {
        return sum.toBigInteger().divide(BigInteger.valueOf(count));
      }
      return type == NumberType.DECIMAL
          ? sum.divide(divisor, scale(), RoundingMode.HALF_EVEN)
          : sum.divide(divisor, sum.precision() < 40 ? new MathContext(80) : QUOTIENT);
    }

    private int scale() {
      return aggregate.source() instanceof AggregateTerm.EncryptedInput cells
              && cells.column().policy().isSummable()
          ? cells.column().policy().scale()
          : sum.scale();
    }
  }

  /** SUM or AVG of vectors of floats, element by element. */
  final class VectorTotal implements Fold {
    private final AggregateKind kind;
    private final VectorType type;
    private final double[] sums;
    private long count;

    VectorTotal(AggregateKind kind, VectorType type) {
      this.kind = kind;
      this.type = type;
      this.sums = new double[type.getDimensions()];
    }

    @Override
    public void add(@Nullable ByteBuffer value) {
      if (value != null) {
        for (int i = 0; i < sums.length; i++) {
          sums[i] += value.getFloat(value.position() + Float.BYTES * i);
        }
        count++;
      }
    }

    /** Takes the sum of some vectors. */
    void add(double[] subtotal, long vectors) {
      for (int i = 0; i < sums.length; i++) {
        sums[i] += subtotal[i];
      }
      count += vectors;
    }

    @Override
    public void merge(Fold later) {
      add(((VectorTotal) later).sums, ((VectorTotal) later).count);
    }

    @Override
    public TypedValue result() {
      ByteBuffer elements = ByteBuffer.allocate(Float.BYTES * sums.length);
      for (double sum : sums) {
        elements.putFloat((float) (kind == AggregateKind.AVG && count > 0 ? sum / count : sum));
      }
      return new TypedValue(type, elements.flip());
    }

    @Override
    public long valueBytes() {
      return (long) Double.BYTES * sums.length;
    }
  }
}
