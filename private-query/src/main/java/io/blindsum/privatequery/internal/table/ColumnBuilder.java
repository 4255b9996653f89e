package io.blindsum.privatequery.internal.table;

import io.blindsum.core.BlindsumException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one column's values into codes as they arrive. Not thread-safe. */
final class ColumnBuilder {
  private static final int MOST_DICTIONARY_CHARACTERS = 1 << 21;
  private static final int LONG_DIGITS = 19;

  private final String name;
  private final ColumnKind kind;
  private final BitSet nulls = new BitSet();
  private long[] codes = new long[1024];
  private int rows;
  private int scale;
  private boolean overflowed;

  /** Until it is full or finished, a text's code is its number in order of arrival. */
  private final Map<String, Integer> words = new HashMap<>();

  private long characters;
  private boolean hashed;

  ColumnBuilder(String name, ColumnKind kind) {
    this.name = name;
    this.kind = kind;
  }

  String name() {
    return name;
  }

  /** Whether some number does not fit in 64 bits at the column's scale. */
  boolean overflowed() {
    return overflowed;
  }

  /** Fails unless the value suits the column. */
  void check(@Nullable Object value) {
    boolean suits =
        switch (kind) {
          case NUMBER -> decimal(value) != null;
          case DATE -> value instanceof LocalDate;
          case TEXT -> value instanceof String;
          case BOOLEAN -> value instanceof Boolean;
        };
    if (value != null && !suits) {
      throw new BlindsumException(
          "Column %s cannot hold a %s.".formatted(name, value.getClass().getSimpleName()));
    }
  }

  void add(@Nullable Object value) {
    if (rows == codes.length) {
      codes = Arrays.copyOf(codes, 2 * rows);
    }
    if (value == null) {
      nulls.set(rows);
    } else if (value instanceof String text) {
      codes[rows] = codeOf(text);
    } else if (value instanceof LocalDate date) {
      codes[rows] = date.toEpochDay();
    } else if (value instanceof Boolean truth) {
      codes[rows] = truth ? 1 : 0;
    } else if (!overflowed) {
      codes[rows] = codeOf(Objects.requireNonNull(decimal(value)));
    }
    rows++;
  }

  ColumnData build() {
    List<String> sorted = words.keySet().stream().sorted().toList();
    long[] result = Arrays.copyOf(codes, rows);
    if (!sorted.isEmpty()) {
      recode(result, word -> Collections.binarySearch(sorted, word));
    }
    long[] present =
        IntStream.range(0, rows)
            .filter(row -> !nulls.get(row))
            .mapToLong(row -> result[row])
            .toArray();
    Arrays.parallelSort(present);
    int distinct = 0;
    for (long code : present) {
      if (distinct == 0 || code != present[distinct - 1]) {
        present[distinct++] = code;
      }
    }
    int listed = hashed || distinct > ColumnInfo.MOST_ENTRIES ? 0 : distinct;
    ColumnInfo info =
        new ColumnInfo(
            name,
            kind,
            scale,
            distinct == 0 ? 0 : present[0],
            distinct == 0 ? 0 : present[distinct - 1],
            rows == 0 || !nulls.isEmpty(),
            distinct,
            Arrays.stream(present, 0, listed).boxed().toList(),
            sorted);
    return new ColumnData(info, result, nulls.get(0, rows));
  }

  private long codeOf(String text) {
    if (!hashed && !words.containsKey(text)) {
      characters += text.length();
      if (words.size() == ColumnInfo.MOST_ENTRIES || characters > MOST_DICTIONARY_CHARACTERS) {
        recode(codes, ColumnInfo::hash);
        words.clear();
        hashed = true;
      } else {
        words.put(text, words.size());
      }
    }
    Integer number = words.get(text);
    return number == null ? ColumnInfo.hash(text) : number;
  }

  private long codeOf(BigDecimal number) {
    if (number.scale() > ColumnInfo.MOST_SCALE || number.scale() < -LONG_DIGITS) {
      overflowed = true;
      return 0;
    }
    try {
      for (; scale < number.scale(); scale++) {
        for (int row = 0; row < rows; row++) {
          codes[row] = Math.multiplyExact(codes[row], 10);
        }
      }
      return number.scaleByPowerOfTen(scale).longValueExact();
    } catch (ArithmeticException tooWide) {
      overflowed = true;
      return 0;
    }
  }

  /** Replaces each text's number of arrival by its lasting code. */
  private void recode(long[] target, ToLongFunction<String> coding) {
    long[] byArrival = new long[words.size()];
    words.forEach((word, number) -> byArrival[number] = coding.applyAsLong(word));
    for (int row = nulls.nextClearBit(0); row < rows; row = nulls.nextClearBit(row + 1)) {
      target[row] = byArrival[(int) target[row]];
    }
  }

  private static @Nullable BigDecimal decimal(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    return null;
  }
}
