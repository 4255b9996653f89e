package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.loader.internal.read.Fields;
import org.jspecify.annotations.Nullable;

/** Gathers, in constant memory, what every field of one column says about it. Not thread-safe. */
public final class ColumnSurvey {
  final String name;
  final @Nullable DataType declared;
  final NumberEvidence numbers = new NumberEvidence();
  final TimeEvidence times;
  long values;
  long characters;
  long nullWords;
  long nullTexts;
  long escapedFormulas;

  private final Words words;
  private final boolean mayBeNumber;
  private final boolean mayBeTime;
  private long quotedEmpties;
  private long quotedValues;
  private long uuids;
  private long booleans;
  private int booleansSeen;

  /** A declared type is not inferred, though the way it is spelt still is. */
  public ColumnSurvey(String name, @Nullable DataType declared, ValueOptions options) {
    this.name = name;
    this.declared = declared;
    times = new TimeEvidence(options.newMoment());
    words = new Words(options.nulls());
    mayBeNumber = declared == null || CqlTypes.isNumeric(declared);
    mayBeTime = declared == null || isDated(declared);
  }

  static boolean isDated(DataType type) {
    return type.equals(DataTypes.DATE) || type.equals(DataTypes.TIMESTAMP);
  }

  public void add(Fields row, int field) {
    int from = row.trimmedStart(field);
    int to = row.trimmedEnd(field);
    boolean quoted = row.isQuoted(field);
    char[] text = row.chars();
    characters += row.end(field) - row.start(field);
    boolean jsonString = quoted && row.isJson();
    if (from >= to && !jsonString) {
      quotedEmpties += quoted ? 1 : 0;
      return;
    }
    if (!row.isJson() && words.isNullValue(text, from, to)) {
      nullWords++;
      nullTexts += words.isNullText(row, field) ? 1 : 0;
      return;
    }
    boolean allUuids = uuids == values;
    boolean allBooleans = booleans == values;
    values++;
    quotedValues += quoted ? 1 : 0;
    escapedFormulas += Words.isEscapedFormula(row, field) ? 1 : 0;
    if (declared != null ? mayBeNumber : !numbers.marks.isHopeless()) {
      if (jsonString && declared == null) {
        numbers.marks.add(false, false, false, row.line());
      } else {
        numbers.add(text, from, to, row.isJson() && !quoted, row.line());
      }
    }
    if (declared != null ? mayBeTime : !times.orders.isHopeless()) {
      times.add(text, from, to, row.line());
    }
    uuids += allUuids && Words.isUuid(text, from, to) ? 1 : 0;
    int truth = allBooleans && !jsonString ? Words.truth(text, from, to) : -1;
    if (truth >= 0) {
      booleans++;
      booleansSeen |= 1 << truth;
    }
  }

  /** Whether no field holds anything. */
  public boolean isEmpty() {
    return values + nullWords == 0;
  }

  /**
   * Whether "" stands in half the rows or more, among values that have no quotes. The writer then
   * tells empty text from null, and only a text column keeps the difference.
   */
  boolean needsEmptyText() {
    return quotedValues == 0 && quotedEmpties >= values;
  }

  boolean looksLikeUuids() {
    return uuids == values;
  }

  /** True and false speak for themselves. Any other pair must show both its words and no others. */
  boolean looksLikeBooleans() {
    int pair = 3 << (Integer.numberOfTrailingZeros(booleansSeen) & ~1);
    return booleans == values && (booleansSeen <= 3 || booleansSeen == pair);
  }
}
