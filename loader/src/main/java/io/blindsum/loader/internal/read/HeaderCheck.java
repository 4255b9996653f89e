package io.blindsum.loader.internal.read;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells from the rows below a record whether it names their columns or is one of them. Immutable.
 */
final class HeaderCheck {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private final Fields record;
  private final List<Fields> rows;
  private final List<FieldKind> own;
  private final List<FieldKind> below;
  private final boolean namesValues;
  private final long periods;

  HeaderCheck(Fields record, List<Fields> rowsBelow) {
    List<String> names = record.texts();
    this.record = record;
    rows =
        rowsBelow.stream()
            .filter(row -> record.size() == 1 || !TableLayout.repeats(row, names))
            .toList();
    own = fields().mapToObj(field -> FieldKind.of(record, field)).toList();
    below = fields().mapToObj(field -> FieldKind.ofColumn(rows, field)).toList();
    namesValues =
        fields().anyMatch(field -> own.get(field) == FieldKind.WORDS && below.get(field).isValue());
    periods =
        fields().filter(field -> isPeriod(field) && below.get(field) == FieldKind.NUMBER).count();
  }

  private IntStream fields() {
    return IntStream.range(0, record.size());
  }

  /** Whether some column has words here and values below. */
  boolean namesValues() {
    return namesValues || periods > 1;
  }

  /** Whether anything shows that a field is data: its kind, its shape, or that it comes again. */
  boolean looksLikeData() {
    return fields().anyMatch(this::looksLikeData);
  }

  private boolean looksLikeData(int field) {
    return switch (own.get(field)) {
      case BLANK -> false;
      case WORDS -> isLikeTheWordsBelow(field);
      case BOOLEAN -> below.get(field) == FieldKind.BOOLEAN;
      default -> !(isPeriod(field) && periods > 0 && namesValues());
    };
  }

  /** A table may have a column of amounts for each day or year. */
  private boolean isPeriod(int field) {
    boolean amounts = below.get(field).isNumberOrBlank();
    return amounts
        && (own.get(field) == FieldKind.TIME
            || (isYear(record, field)
                && 2 * rows.stream().filter(row -> isYear(row, field)).count() < rows.size()));
  }

  private static boolean isYear(Fields row, int field) {
    return field < row.size() && YEAR.matcher(row.trimmedText(field)).matches();
  }

  private boolean isLikeTheWordsBelow(int field) {
    String text = record.trimmedText(field);
    List<String> others =
        rows.stream()
            .filter(row -> field < row.size() && !row.isBlank(field))
            .map(row -> row.trimmedText(field))
            .toList();
    String shape = shape(text);
    boolean isCode = shape.chars().filter(c -> c == '9').count() > 1;
    return (others.contains(text) && !namesValues)
        || (isCode
            && 2 * others.stream().filter(other -> shape(other).equals(shape)).count()
                > others.size());
  }

  /** A text as a template, in which AB-1234 is AA-9999. */
  private static String shape(String text) {
    return text.length() > 64
        ? ""
        : text.replaceAll("\\d", "9").replaceAll("\\p{Lu}", "A").replaceAll("\\p{Ll}", "a");
  }
}
