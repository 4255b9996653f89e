package io.blindsum.loader.internal.infer;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.ASCII;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BIGINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BLOB;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BOOLEAN;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DATE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DECIMAL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DOUBLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.SMALLINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIME;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TINYINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARCHAR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Numbers;
import io.blindsum.internal.value.ValueText;
import io.blindsum.loader.dialect.CsvDialect;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.value.CompositeParser;
import io.blindsum.loader.internal.value.Numeral;
import io.blindsum.loader.internal.value.TimeParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the fields of one column straight into CQL bytes. Not thread-safe. */
public final class FieldEncoder {
  private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}*");

  private final DataType type;
  private final int code;
  private final char decimalMark;
  private final boolean dayFirst;
  private final boolean unescapeFormulas;
  private final ZoneId zone;
  private final SpecialValues words;
  private final TimeParser times;
  private final boolean base64;
  private final boolean keepsExponents;
  private final Numeral number = new Numeral();

  public FieldEncoder(ColumnFormat spelling, ValueOptions options) {
    type = spelling.type();
    code = type.getProtocolCode();
    decimalMark = spelling.decimalComma() ? ',' : '.';
    dayFirst = spelling.dayFirst();
    unescapeFormulas = options.unescapeFormulas();
    zone = options.zone() == null ? ZoneOffset.UTC : options.zone();
    words = new SpecialValues(options.nulls());
    times = options.newTimeParser(spelling.timeFormat());
    base64 = options.dialect() == CsvDialect.DSBULK;
    keepsExponents = options.dialect().isTableDump();
  }

  /**
   * Returns the value's bytes, or null for a null.
   *
   * @throws InvalidValueException if the field is not a value of the column's type
   */
  public @Nullable ByteBuffer encode(Fields row, int field) {
    if (code == VARCHAR || code == ASCII) {
      return words.isNullText(row, field) ? null : text(row, field);
    }
    char[] text = row.chars();
    int from = row.trimmedStart(field) + (SpecialValues.isEscapedFormula(row, field) ? 1 : 0);
    int to = row.trimmedEnd(field);
    char mark = row.isJson() && !row.isQuoted(field) ? '.' : decimalMark;
    if (code == FLOAT || code == DOUBLE) {
      return floating(text, from, to, mark);
    } else if (base64 && code == BLOB && from >= to && row.isQuoted(field)) {
      return ByteBuffer.allocate(0);
    } else if (words.isNullValue(text, from, to)) {
      return null;
    }
    return switch (code) {
      case BIGINT -> whole(read(text, from, to, mark), Long.BYTES);
      case INT -> whole(read(text, from, to, mark), Integer.BYTES);
      case SMALLINT -> whole(read(text, from, to, mark), Short.BYTES);
      case TINYINT -> whole(read(text, from, to, mark), Byte.BYTES);
      case VARINT -> Numbers.of(exactWhole(read(text, from, to, mark)));
      case DECIMAL -> decimal(read(text, from, to, mark));
      case DATE, TIME, TIMESTAMP -> temporal(text, from, to);
      case BOOLEAN -> {
        int truth = SpecialValues.truth(text, from, to);
        require(truth >= 0);
        yield Numbers.of(truth & 1, 1);
      }
      default -> other(new String(text, from, to - from));
    };
  }

  private ByteBuffer text(Fields row, int field) {
    String text = row.text(field);
    if (unescapeFormulas && SpecialValues.isEscapedFormula(row, field)) {
      text = text.substring(1);
    }
    // Only a JSON escape can make half a surrogate pair, which would be stored as "?".
    require(!row.isJson() || UTF_8.newEncoder().canEncode(text));
    byte[] bytes = text.getBytes(UTF_8);
    require(code == VARCHAR || bytes.length == text.length());
    return ByteBuffer.wrap(bytes);
  }

  private Numeral read(char[] text, int from, int to, char mark) {
    require(number.read(text, from, to, mark));
    return number;
  }

  private ByteBuffer whole(Numeral number, int length) {
    long value = number.unscaled();
    if (number.scale() != 0 || !number.isCompact()) {
      BigInteger exact = exactWhole(number);
      requireInRange(exact.bitLength() < Long.SIZE);
      value = exact.longValue();
    }
    requireInRange(shortestLength(value) <= length);
    return Numbers.of(value, length);
  }

  private static BigInteger exactWhole(Numeral number) {
    if (number.neededScale() > 0) {
      throw new InvalidValueException("the value is not a whole number");
    }
    return number.toBigDecimal().toBigIntegerExact();
  }

  private ByteBuffer decimal(Numeral number) {
    if (number.isCompact() && number.scale() >= 0) {
      int length = shortestLength(number.unscaled());
      return Numbers.of(number.unscaled(), Integer.BYTES + length).putInt(0, number.scale());
    }
    BigDecimal value = number.toBigDecimal();
    return Numbers.of(value.scale() < 0 && !keepsExponents ? value.setScale(0) : value);
  }

  private @Nullable ByteBuffer floating(char[] text, int from, int to, char mark) {
    String word =
        from < to && !Numeral.isDigit(text[to - 1]) ? new String(text, from, to - from) : "";
    double value;
    if (word.equals("NaN") || word.equals("Infinity") || word.equals("-Infinity")) {
      value = Double.parseDouble(word);
    } else if (words.isNullValue(text, from, to)) {
      return null;
    } else {
      BigDecimal size = read(text, from, to, mark).toBigDecimal().abs();
      value =
          code == FLOAT ? Float.parseFloat(size.toString()) : Double.parseDouble(size.toString());
      requireInRange(Double.isFinite(value) && (value != 0 || size.signum() == 0));
      value = number.isNegative() ? -value : value;
    }
    return code == FLOAT ? Numbers.ofFloat((float) value) : Numbers.ofDouble(value);
  }

  private ByteBuffer temporal(char[] text, int from, int to) {
    require(times.read(text, from, to, dayFirst));
    LocalDate date = times.date();
    LocalTime time = Objects.requireNonNullElse(times.time(), LocalTime.MIDNIGHT);
    require((date == null) == (code == TIME));
    if (date == null) {
      return Numbers.of(time.toNanoOfDay(), Long.BYTES);
    } else if (code == DATE) {
      require(time.equals(LocalTime.MIDNIGHT));
      requireInRange(date.toEpochDay() == (int) date.toEpochDay());
      return Numbers.of(date.toEpochDay() + (1L << 31), Integer.BYTES);
    }
    ZoneId place = Objects.requireNonNullElse(times.ownZone(), zone);
    LocalDateTime local = date.atTime(time);
    if (times.time() != null
        && !(place instanceof ZoneOffset)
        && place.getRules().getValidOffsets(local).size() != 1) {
      throw new InvalidValueException(
          "the zone's clocks skip this time or show it twice; give it an offset");
    }
    Instant instant = local.atZone(place).toInstant();
    requireInRange(
        !instant.isBefore(Instant.ofEpochMilli(Long.MIN_VALUE))
            && !instant.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE)));
    return Numbers.of(instant.toEpochMilli(), Long.BYTES);
  }

  private @Nullable ByteBuffer other(String text) {
    return ValueText.isComposite(type)
        ? CompositeParser.parse(type, text, this::scalar)
        : scalar(type, text);
  }

  /** Rarer scalars, and all those inside others, are spelt as in Cassandra's JSON. */
  @SuppressWarnings("UnusedException") // The decoder's message quotes a character.
  private @Nullable ByteBuffer scalar(DataType part, String text) {
    if (!base64 || !part.equals(DataTypes.BLOB) || HEX.matcher(text).matches()) {
      return Json.fromJson(part, Json.quote(text));
    }
    try {
      return ByteBuffer.wrap(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw new InvalidValueException("the value is not Base64");
    }
  }

  private static int shortestLength(long value) {
    return (Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE + 1;
  }

  private void require(boolean valid) {
    if (!valid) {
      throw new InvalidValueException("the value is not a valid " + CqlTypes.canonicalName(type));
    }
  }

  private void requireInRange(boolean inRange) {
    if (!inRange) {
      throw new InvalidValueException(
          "the value is out of range for " + CqlTypes.canonicalName(type));
    }
  }
}
