package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds a file's header among its first records. It is the first that is as wide as the table and
 * more than half filled. Since a column's name is never encrypted and a skipped line is never
 * loaded, any sign against that choice is an error.
 */
record HeaderSearch(String name, FileSample sample) {
  /**
   * Returns how many records stand above the header.
   *
   * @throws BlindsumException if the header may be data, or may be another line
   */
  int find() {
    List<Fields> records = sample.records();
    int index = candidate();
    Fields header = records.get(index);
    HeaderCheck check = new HeaderCheck(header, records.subList(index + 1, records.size()));
    for (int later = index + 1; later + 1 < records.size(); later++) {
      if (startsAnotherTable(later, header)) {
        throw new BlindsumException(
            "%s, line %d looks like a header below other data. Pass --skip-lines %d to load from there, or --skip-lines %d if line %d is the header"
                .formatted(name, line(later), line(later) - 1, header.line() - 1, header.line()));
      }
    }
    String oneColumn = index > 0 ? ", or --separator none if the file has one column" : "";
    if (check.looksLikeData()) {
      throw new BlindsumException(
          "%s, line %d looks like data, not a header. Name the columns with --columns, or pass --skip-lines %d if it is the header%s"
              .formatted(name, header.line(), header.line() - 1, oneColumn));
    } else if (index > 0
        && !check.namesValues()
        && !hasGapAbove(index)
        && !isComment(records.get(index - 1))) {
      throw new BlindsumException(
          "%s, line %d may be a title, the header or data. Pass --skip-lines %d if line %d is the header, --columns if there is none%s"
              .formatted(name, line(0), header.line() - 1, header.line(), oneColumn));
    }
    requireNoRival(header, records.subList(index + 1, records.size()));
    return index;
  }

  /** In a single column, nothing sets a title apart from a name or a unit above the values. */
  private void requireNoRival(Fields header, List<Fields> rows) {
    if (sample.width() > 1 || !FieldKind.ofColumn(rows, 0).isValue()) {
      return;
    }
    for (int row = 0; !hasValue(rows.get(row)); row++) {
      if (FieldKind.of(rows.get(row), 0) == FieldKind.WORDS) {
        throw new BlindsumException(
            "%s, line %d has words above a column of values. Pass --skip-lines %d if it is the header, or --skip-lines %d if line %d is"
                .formatted(
                    name,
                    rows.get(row).line(),
                    rows.get(row).line() - 1,
                    header.line() - 1,
                    header.line()));
      }
    }
  }

  private int candidate() {
    List<Fields> records = sample.records();
    int width = sample.width();
    int fullest =
        records.stream()
            .filter(record -> record.size() == width)
            .mapToInt(Fields::filled)
            .max()
            .orElse(0);
    for (int index = 0; index + 1 < records.size(); index++) {
      Fields record = records.get(index);
      boolean title =
          width == 1
              ? !hasValue(records.get(index + 1))
                  && (record.text(0).startsWith("# ") || hasGapAbove(index + 1))
              : isTitle(record, width, fullest);
      if (!title) {
        return index;
      }
    }
    // Nothing is below the last record, so it is no better a header than the first.
    return width == 1 || !hasValue(records.get(records.size() - 1)) ? records.size() - 1 : 0;
  }

  private static boolean isTitle(Fields record, int width, int fullest) {
    boolean unnamedIndex = record.size() == 2 && record.isBlank(0);
    return record.size() == width
        ? 2 * record.filled() <= fullest && !unnamedIndex
        : isComment(record) || record.filled() < Math.max(2, fullest);
  }

  /** Whether a record has only words, stands out from the header's rows, and has values below. */
  private boolean startsAnotherTable(int index, Fields header) {
    Fields record = sample.records().get(index);
    Fields next = sample.records().get(index + 1);
    boolean standsOut =
        hasGapAbove(index) || record.filled() > header.filled() || record.size() != header.size();
    return standsOut
        && record.filled() > 1
        && 2 * record.filled() > next.filled()
        && record.size() == next.size()
        && !hasValue(record)
        && !TableLayout.repeats(record, header.texts())
        && new HeaderCheck(record, List.of(next)).namesValues();
  }

  /** Some programs leave a blank line after every record, and there a gap says nothing. */
  private boolean hasGapAbove(int index) {
    int last = sample.records().size() - 1;
    int other = index < last ? index + 1 : index - 1;
    return isGapAbove(index) && (other == 0 || !isGapAbove(other));
  }

  private boolean isGapAbove(int index) {
    Fields above = sample.records().get(index - 1);
    long lines =
        above.texts().stream().mapToLong(text -> text.chars().filter(c -> c == '\n').count()).sum();
    return line(index) > above.line() + lines + 1;
  }

  private long line(int index) {
    return sample.records().get(index).line();
  }

  private static boolean isComment(Fields record) {
    return record.text(0).startsWith("#");
  }

  static boolean hasValue(Fields record) {
    return IntStream.range(0, record.size())
        .anyMatch(field -> FieldKind.of(record, field).isValue());
  }
}
