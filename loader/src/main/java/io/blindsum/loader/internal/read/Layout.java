package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Where the table lies in a CSV file.
 *
 * @param header the column names as the file or the user spells them
 * @param width how many fields a row has: more than the header if rows end in a separator
 * @param titles how many lines with text were found above the header
 * @param headerLine the line of the header, or 0 if there is none
 * @param unitsLine the line of a row of units or a second header under the first, or 0
 */
record Layout(
    Dialect dialect, List<String> header, int width, int titles, long headerLine, long unitsLine) {

  /** Numbers, dates and times, loosely: enough to tell a value from a column's name. */
  private static final Pattern VALUE =
      Pattern.compile("[-+(\u2212]?\\.?\\d[-+\\d.,:/ \u00a0'TZeE)]*|(?i:true|false)");

  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  static Layout detect(Source source, ReadOptions options) {
    Sample sample = Sample.detect(source, options);
    List<Fields> records = sample.records();
    if (records.isEmpty()) {
      throw new BlindsumException(source.name() + " is empty");
    }
    if (!options.columns().isEmpty()) {
      return named(source, sample, options.columns());
    }
    boolean guess = options.skipLines() == null;
    int titles = guess ? countTitles(records, sample.width()) : 0;
    Fields header = records.get(titles);
    List<Fields> rows = records.subList(titles + 1, records.size());
    if (header.problem() != null) {
      throw new BlindsumException(
          "%s, line %d (the header): %s".formatted(source.name(), header.line(), header.problem()));
    }
    if (guess && looksLikeData(header, rows)) {
      throw new BlindsumException(
          "%s, line %d looks like data, not a header. Name the columns with --columns, or pass --skip-lines %d if it is the header%s"
              .formatted(
                  source.name(),
                  header.line(),
                  header.line() - 1,
                  titles > 0 ? ", or --separator none if the file has one column" : ""));
    }
    List<String> names = new ArrayList<>(header.texts());
    int usual = new Sample(sample.dialect(), rows, null).width();
    while (usual > 1 && names.size() > usual && names.get(names.size() - 1).isBlank()) {
      names.remove(names.size() - 1);
    }
    int width = endsInSeparators(rows, names.size(), usual) ? usual : names.size();
    long unitsLine = holdsUnits(rows) ? rows.get(0).line() : 0;
    Dialect dialect = sample.dialect().skipping(header.line() - 1);
    return new Layout(dialect, List.copyOf(names), width, titles, header.line(), unitsLine);
  }

  private static Layout named(Source source, Sample sample, List<String> names) {
    List<Fields> records = sample.records();
    int usual = sample.width();
    int width = endsInSeparators(records, names.size(), usual) ? usual : names.size();
    if (records.stream().noneMatch(record -> record.size() == width)) {
      throw new BlindsumException(
          "--columns names %d columns, but the rows of %s have %d fields"
              .formatted(names.size(), source.name(), usual));
    }
    Fields first = records.get(0);
    long headerLine = repeats(first, names) ? first.line() : 0;
    long unitsLine = headerLine == 0 && holdsUnits(records) ? first.line() : 0;
    return new Layout(sample.dialect(), names, width, 0, headerLine, unitsLine);
  }

  /** Whether the record spells these names. */
  static boolean repeats(Fields record, List<String> names) {
    for (int field = 0; field < names.size(); field++) {
      if (field >= record.size()
          || !record
              .trimmedText(field)
              .replace("\ufeff", "")
              .equalsIgnoreCase(names.get(field).strip())) {
        return false;
      }
    }
    return true;
  }

  private static int countTitles(List<Fields> records, int width) {
    int fullest = records.stream().mapToInt(Layout::filled).max().orElse(0);
    int titles = 0;
    while (titles + 1 < records.size() && isTitle(records, titles, width, fullest)) {
      titles++;
    }
    return titles;
  }

  private static boolean isTitle(List<Fields> records, int index, int width, int fullest) {
    Fields record = records.get(index);
    Fields next = records.get(index + 1);
    boolean gapBelow = next.line() > record.line() + 1;
    if (width == 1) {
      // Some programs double-space a whole file.
      boolean gapAgain =
          index + 2 >= records.size() || records.get(index + 2).line() > next.line() + 1;
      return !hasValue(next) && (record.text(0).startsWith("# ") || (gapBelow && !gapAgain));
    }
    if (record.size() == 1 || (record.size() != width && record.text(0).startsWith("#"))) {
      return true;
    }
    boolean unnamedIndex = record.size() == 2 && record.isBlank(0);
    if (filled(record) == 1 && fullest > 1 && !unnamedIndex) {
      return true;
    }
    // A short or sparse line is a title only if a line below makes a better header.
    if (record.size() < width || 2 * filled(record) <= fullest) {
      for (int below = index + 1; below < records.size(); below++) {
        Fields candidate = records.get(below);
        if (candidate.size() == width && 2 * filled(candidate) > fullest) {
          List<Fields> rows = records.subList(below + 1, records.size());
          boolean apart = candidate.line() > records.get(below - 1).line() + 1;
          return !hasValue(candidate) && (apart || !valueColumns(rows, width).isEmpty());
        }
      }
    }
    return false;
  }

  private static boolean looksLikeData(Fields header, List<Fields> rows) {
    int values = 0;
    int years = 0;
    for (int field : valueColumns(rows.isEmpty() ? List.of(header) : rows, header.size())) {
      if (isValue(header, field)) {
        values++;
        years += YEAR.matcher(header.trimmedText(field)).matches() ? 1 : 0;
      } else if (header.trimmedText(field).length() > 4) {
        // Longer than any spelling of null, so this is a name.
        return false;
      }
    }
    // A table with a column for each year has numbers for names.
    boolean yearColumns = years == values && years > 1 && !rows.isEmpty() && !hasYear(rows.get(0));
    return values > 0 && !yearColumns;
  }

  private static boolean hasYear(Fields record) {
    return record.texts().stream().anyMatch(text -> YEAR.matcher(text).matches());
  }

  /** Whether the first row has words in every column where the others have values. */
  private static boolean holdsUnits(List<Fields> rows) {
    if (rows.size() < 4 || hasValue(rows.get(0))) {
      return false;
    }
    Fields first = rows.get(0);
    int words = 0;
    for (int field : valueColumns(rows.subList(1, rows.size()), first.size())) {
      String text = first.trimmedText(field);
      words += text.isEmpty() || text.matches("(?i)null|none|nil|nan|#?n/?a|\\\\N") ? 0 : 1;
    }
    return words > 1;
  }

  /** The columns in which most fields are numbers, dates or the like. */
  private static List<Integer> valueColumns(List<Fields> rows, int width) {
    List<Integer> columns = new ArrayList<>();
    for (int field = 0; field < width; field++) {
      int values = 0;
      int others = 0;
      for (Fields row : rows) {
        if (field < row.size() && !row.isBlank(field)) {
          values += isValue(row, field) ? 1 : 0;
          others += isValue(row, field) ? 0 : 1;
        }
      }
      if (values > 4 * others) {
        columns.add(field);
      }
    }
    return columns;
  }

  private static boolean endsInSeparators(List<Fields> rows, int named, int usual) {
    List<Fields> regular = rows.stream().filter(row -> row.size() == usual).toList();
    long ending = regular.stream().filter(row -> isBlankFrom(row, named)).count();
    return usual > named && 2 * ending > rows.size();
  }

  static boolean isBlankFrom(Fields record, int first) {
    for (int field = first; field < record.size(); field++) {
      if (!record.isBlank(field)) {
        return false;
      }
    }
    return true;
  }

  private static int filled(Fields record) {
    return (int) record.texts().stream().filter(text -> !text.isBlank()).count();
  }

  private static boolean hasValue(Fields record) {
    for (int field = 0; field < record.size(); field++) {
      if (isValue(record, field)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isValue(Fields record, int field) {
    return record.end(field) - record.start(field) < 64
        && VALUE.matcher(record.trimmedText(field)).matches();
  }
}
