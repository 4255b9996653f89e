package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;

/** What a column's values look like as numbers: first with a decimal point, then a comma. */
final class NumberEvidence {
  /** The extremes of the values under one decimal mark. */
  static final class Extent {
    private int writtenScale;
    private int neededScale;
    private int wholeDigits;
    private boolean pastLong;

    private void add(Numeral number) {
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

  final Rivals marks = new Rivals();
  private final Numeral number = new Numeral();
  private final Extent withPoint = new Extent();
  private final Extent withComma = new Extent();
  private boolean sawPlainSign;
  private boolean sawCode;
  private boolean commaInDoubt;

  /** Counts a value. A JSON number is {@code certain}: its mark is a point. */
  void add(char[] text, int from, int to, boolean certain, long line) {
    boolean point = number.read(text, from, to, '.');
    if (point) {
      note(withPoint);
      if (!number.isMarked()) {
        withComma.add(number);
        marks.add(true, true, false, line);
        return;
      }
    }
    boolean pointIsDecimal = point && number.scale() > 0;
    boolean comma = !certain && number.read(text, from, to, ',');
    if (comma) {
      note(withComma);
    }
    commaInDoubt |= point && comma && !pointIsDecimal;
    marks.add(point, comma, true, line);
  }

  private void note(Extent extent) {
    extent.add(number);
    sawPlainSign |= !number.hasOddSign();
    sawCode |= number.isCode();
  }

  Extent extent(boolean decimalComma) {
    return decimalComma ? withComma : withPoint;
  }

  boolean looksLikeNumbers() {
    return marks.takesAll() && sawPlainSign && !sawCode;
  }

  boolean sawCode() {
    return sawCode;
  }

  /** Whether a value in doubt is like 1,234, and not only like 1.234. */
  boolean hasCommaInDoubt() {
    return commaInDoubt;
  }
}
