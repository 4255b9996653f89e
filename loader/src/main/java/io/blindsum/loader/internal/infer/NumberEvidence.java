package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.loader.internal.value.Numeral;

/** What a column's values look like as numbers: first with a decimal point, then a comma. */
final class NumberEvidence {
  /** The extremes of the values under one decimal mark. */
  static final class Extent {
    private int leastScale = Integer.MAX_VALUE;
    private int writtenScale;
    private int neededScale;
    private int wholeDigits;
    private boolean pastLong;

    private void add(Numeral number) {
      leastScale = Math.min(leastScale, number.scale());
      writtenScale = Math.max(writtenScale, number.writtenScale());
      neededScale = Math.max(neededScale, number.neededScale());
      wholeDigits = Math.max(wholeDigits, number.wholeDigits());
      if (number.wholeDigits() > 18 && !pastLong) {
        pastLong = number.toBigDecimal().toBigInteger().bitLength() >= Long.SIZE;
      }
    }

    /** 12.0 is how many programs print a whole number, while 12.00 is an amount of money. */
    int scale() {
      return neededScale == 0 && writtenScale == 1 ? 0 : writtenScale;
    }

    int wholeDigits() {
      return wholeDigits;
    }

    DataType type() {
      return scale() > 0 ? DataTypes.DECIMAL : pastLong ? DataTypes.VARINT : DataTypes.BIGINT;
    }
  }

  final TwoReadings marks = new TwoReadings();
  private final Numeral number = new Numeral();
  private final Extent withPoint = new Extent();
  private final Extent withComma = new Extent();
  private boolean sawPlainSign;
  private boolean sawTelephoneNumber;
  private boolean sawAmount;
  private boolean sawVariant;
  private int shortestPadding = Integer.MAX_VALUE;
  private String currency = "";
  private long secondCurrencyLine;
  private boolean commaInDoubt;

  /** Counts a value. A JSON number is {@code certain}: its mark is a point. */
  void add(char[] text, int from, int to, boolean certain, long line) {
    boolean point = number.read(text, from, to, '.');
    if (point) {
      note(withPoint, line);
      if (!number.isMarked()) {
        withComma.add(number);
        marks.add(true, true, false, line);
        return;
      }
    }
    boolean pointIsDecimal = point && number.scale() > 0;
    boolean comma = !certain && number.read(text, from, to, ',');
    if (comma) {
      note(withComma, line);
    }
    commaInDoubt |= point && comma && !pointIsDecimal;
    marks.add(point, comma, true, line);
  }

  private void note(Extent extent, long line) {
    extent.add(number);
    sawPlainSign |= !number.hasOddSign();
    sawTelephoneNumber |= number.looksLikeTelephoneNumber();
    sawAmount |= number.isNegative();
    sawVariant |= !number.isPlainInteger();
    if (number.paddedLength() > 0) {
      shortestPadding = Math.min(shortestPadding, number.paddedLength());
    }
    if (currency.isEmpty()) {
      currency = number.currency();
    } else if (secondCurrencyLine == 0
        && !number.currency().isEmpty()
        && !number.currency().equals(currency)) {
      secondCurrencyLine = line;
    }
  }

  Extent extent(boolean decimalComma) {
    return decimalComma ? withComma : withPoint;
  }

  boolean looksLikeNumbers() {
    return marks.takesAll() && sawPlainSign && !sawCode() && secondCurrencyLine == 0;
  }

  /**
   * Whether some values are codes. Leading zeros are padding instead beside a minus, a currency, or
   * the same decimal places in every value, unless they are as few as in a day and month: 01.02.
   */
  boolean sawCode() {
    Extent extent = extent(marks.provesSecond());
    boolean fixedPoint =
        extent.leastScale > 0 && extent.leastScale == extent.writtenScale && shortestPadding > 2;
    return sawTelephoneNumber
        || (shortestPadding < Integer.MAX_VALUE && !sawAmount && !hasCurrency() && !fixedPoint);
  }

  /** Whether two different spellings could be one number. */
  boolean sawVariant() {
    return sawVariant;
  }

  boolean hasCurrency() {
    return !currency.isEmpty();
  }

  /** The first line with another currency than those before it, or 0. */
  long secondCurrencyLine() {
    return secondCurrencyLine;
  }

  /** Whether a value in doubt is like 1,234, and not only like 1.234. */
  boolean hasCommaInDoubt() {
    return commaInDoubt;
  }
}
