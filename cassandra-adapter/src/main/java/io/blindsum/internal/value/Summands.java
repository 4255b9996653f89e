package io.blindsum.internal.value;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DECIMAL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DOUBLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.VectorType;
import io.blindsum.core.cell.Summand;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/**
 * Turns a column's value into the fixed-point integer that aggregates add up.
 *
 * <p>A float or double is rounded half-even from its exact binary value. A decimal is never
 * rounded. Each scheme checks its own limit later; only what no scheme could take is refused here,
 * and before any costly arithmetic.
 */
public final class Summands {
  /** More digits than any scheme takes: 2^1024 has 309. */
  private static final int MAX_DIGITS = 310;

  /** Room for thousands of trailing zeros, yet small enough for counting digits to be quick. */
  private static final int MAX_BYTES = 4096;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  /** Stands for "needs a BigInteger", which is also a right way to handle this very number. */
  private static final long NOT_SMALL = Long.MIN_VALUE;

  private Summands() {}

  /**
   * Returns value × 10^scale for a number, and the elements as they are for a vector of floats.
   *
   * @throws InvalidValueException if the value is malformed, empty, not finite, far too large, or a
   *     decimal with more digits after the point than {@code scale}
   */
  public static Summand of(DataType type, ByteBuffer value, int scale) {
    if (type instanceof VectorType vector && vector.getElementType().equals(DataTypes.FLOAT)) {
      return Summand.of(floats(vector, value));
    }
    check(type, value);
    long small = small(type, value, scale);
    if (small != NOT_SMALL) {
      return Summand.of(small);
    }
    BigInteger large = large(type, value, scale).unscaledValue();
    return large.bitLength() < Long.SIZE ? Summand.of(large.longValue()) : Summand.of(large);
  }

  private static void check(DataType type, ByteBuffer value) {
    if (!CqlTypes.isNumeric(type)) {
      throw new InvalidValueException("a " + CqlTypes.canonicalName(type) + " cannot be summed");
    }
    Validation.check(type, value);
    if (!value.hasRemaining()) {
      throw new InvalidValueException("a number of no bytes cannot be summed; write null instead");
    } else if (value.remaining() > MAX_BYTES) {
      throw tooLarge();
    }
  }

  /** The scaled value if long arithmetic can find it, which allocates nothing. */
  private static long small(DataType type, ByteBuffer value, int scale) {
    return switch (type.getProtocolCode()) {
      case FLOAT, DOUBLE -> round(Numbers.toDouble(value), scale);
      case DECIMAL ->
          value.remaining() > Integer.BYTES && value.remaining() <= Integer.BYTES + Long.BYTES
              ? shift(
                  Numbers.toLong(value, Integer.BYTES),
                  (long) scale - value.getInt(value.position()))
              : NOT_SMALL;
      default -> value.remaining() <= Long.BYTES ? shift(Numbers.toLong(value), scale) : NOT_SMALL;
    };
  }

  private static long shift(long value, long digits) {
    if (digits < 0 || digits >= POWERS_OF_TEN.length) {
      return NOT_SMALL;
    }
    long power = POWERS_OF_TEN[(int) digits];
    long product = value * power;
    return Math.multiplyHigh(value, power) == product >> 63 ? product : NOT_SMALL;
  }

  /*
   * Below 2^52 every half-integer is a double, so rounding the product cannot carry it across one.
   * It can only land on one, and then the exact arithmetic decides.
   */
  private static long round(double value, int scale) {
    if (scale < 0 || scale >= POWERS_OF_TEN.length) {
      return NOT_SMALL;
    }
    double product = value * (double) POWERS_OF_TEN[scale];
    double nearest = Math.rint(product);
    return Math.abs(product) < 0x1p52 && Math.abs(product - nearest) != 0.5
        ? (long) nearest
        : NOT_SMALL;
  }

  private static BigDecimal large(DataType type, ByteBuffer value, int scale) {
    BigDecimal number =
        switch (type.getProtocolCode()) {
          case FLOAT, DOUBLE ->
              new BigDecimal(finite(Numbers.toDouble(value)))
                  .setScale(scale, RoundingMode.HALF_EVEN);
          case DECIMAL -> Numbers.toBigDecimal(value);
          default -> new BigDecimal(Numbers.toBigInteger(value));
        };
    if (number.signum() == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    long digits = (long) number.precision() - number.scale() + scale;
    if (digits > MAX_DIGITS) {
      throw tooLarge();
    } else if (digits <= 0) {
      throw tooPrecise(scale);
    }
    try {
      return number.setScale(scale, RoundingMode.UNNECESSARY);
    } catch (ArithmeticException needsRounding) {
      throw tooPrecise(scale);
    }
  }

  private static float[] floats(VectorType type, ByteBuffer value) {
    if (value.remaining() != CqlTypes.fixedLength(type)) {
      throw Composites.malformed(type);
    }
    float[] elements = new float[type.getDimensions()];
    value.slice().asFloatBuffer().get(elements);
    for (float element : elements) {
      finite(element);
    }
    return elements;
  }

  private static double finite(double value) {
    if (!Double.isFinite(value)) {
      throw new InvalidValueException(
          "only finite numbers can be summed; a column with scheme = none takes any");
    }
    return value;
  }

  private static InvalidValueException tooLarge() {
    return new InvalidValueException(
        "the number is too large to be summed: no scheme takes a scaled magnitude past 2^1024");
  }

  private static InvalidValueException tooPrecise(int scale) {
    return new InvalidValueException(
        "the number has more than "
            + scale
            + " digits after the point; round it, or raise the column's scale");
  }
}
