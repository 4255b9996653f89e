package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.value.TimeFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers, in constant memory, what every field of one column says about it. Not thread-safe. */
public final class ColumnSurvey {
  private static final Pattern BASE64 =
      Pattern.compile(
          "(?!0[xX]\\p{XDigit}*$)(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?");

  final String name;
  final @Nullable DataType declared;
  final NumberEvidence numbers = new NumberEvidence();
  final TimeEvidence times;
  final int statedScale;
  final @Nullable TimeFormat timeFormat;
  long values;
  long base64Line;
  boolean mergesAsNumber;
  long characters;
  long nullWords;
  long nullTexts;
  long escapedFormulas;

  private final SpecialValues words;
  private final boolean mayBeNumber;
  private final boolean mayBeTime;
  private long quotedEmpties;
  private long quotedValues;
  private long uuids;
  private long booleans;
  private int booleansSeen;

  /**
   * Starts a survey.
   *
   * @param declared is not inferred, though the way it is spelt still is
   * @param scale the decimal places that the user or the policy states
   */
  public ColumnSurvey(String name, @Nullable DataType declared, int scale, ValueOptions options) {
    TimeFormat own = options.timeFormats().values().get(name);
    TimeFormat format = options.timeFormats().get(name);
    this.name = name;
    this.declared = declared != null || own == null ? declared : own.type();
    this.statedScale = scale;
    timeFormat = format != null && format.isEpoch() && this.declared == null ? null : format;
    times = new TimeEvidence(options.newTimeParser(timeFormat));
    words = new SpecialValues(options.nulls());
    mayBeNumber = this.declared == null || CqlTypes.isNumeric(this.declared);
    mayBeTime = this.declared == null || isDated(this.declared);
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
    escapedFormulas += SpecialValues.isEscapedFormula(row, field) ? 1 : 0;
    if (declared != null ? mayBeNumber : !numbers.marks.isHopeless()) {
      if (jsonString && declared == null) {
        numbers.marks.add(false, false, false, row.line());
      } else {
        numbers.add(
            text,
            declared != null && SpecialValues.isEscapedFormula(row, field) ? from + 1 : from,
            to,
            row.isJson() && !quoted,
            row.line());
      }
    }
    if (declared != null ? mayBeTime : !times.orders.isHopeless()) {
      times.add(text, from, to, row.line());
    }
    if (base64Line == 0
        && DataTypes.BLOB.equals(declared)
        && BASE64.matcher(row.trimmedText(field)).matches()) {
      base64Line = row.line();
    }
    uuids += allUuids && SpecialValues.isUuid(text, from, to) ? 1 : 0;
    int truth = allBooleans && !jsonString ? SpecialValues.truth(text, from, to) : -1;
    if (truth >= 0) {
      booleans++;
      booleansSeen |= 1 << truth;
    }
  }

  /** Whether the column would become numbers, of which some may be spelt in two ways. */
  public boolean mayMergeAsNumbers() {
    return declared == null && numbers.looksLikeNumbers() && numbers.sawVariant();
  }

  /** The decimal mark that its numbers show, or else a point. */
  public char decimalMark() {
    return numbers.marks.provesSecond() ? ',' : '.';
  }

  /** Keeps the column text, since it is in the key and has one number in two spellings. */
  public void keepSpellingsApart() {
    mergesAsNumber = true;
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
