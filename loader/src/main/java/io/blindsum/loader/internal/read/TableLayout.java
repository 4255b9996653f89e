package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where the table lies in a CSV file.
 *
 * @param header the column names as the file or the user spells them
 * @param width how many fields a row has: more than the header if rows end in a separator
 * @param titles how many lines with text were found above the header
 * @param headerLine the line of the header, or 0 if there is none
 * @param unitsLine the line of a row of units or a second header under the first, or 0
 * @param kinds what each column holds in the first rows
 */
record TableLayout(
    Dialect dialect,
    List<String> header,
    int width,
    int titles,
    long headerLine,
    long unitsLine,
    List<FieldKind> kinds) {

  static TableLayout detect(TextSource source, ReadOptions options) {
    FileSample sample = FileSample.detect(source, options);
    List<Fields> records = sample.records();
    if (records.isEmpty()) {
      throw new BlindsumException(source.name() + " is empty");
    }
    if (!options.columns().isEmpty()) {
      return named(source, sample, options.columns());
    }
    int titles = options.skipLines() == null ? new HeaderSearch(source.name(), sample).find() : 0;
    Fields header = records.get(titles);
    List<Fields> rows = records.subList(titles + 1, records.size());
    if (header.problem() != null) {
      throw new BlindsumException(
          "%s, line %d (the header): %s".formatted(source.name(), header.line(), header.problem()));
    }
    List<String> names = new ArrayList<>(header.texts());
    int usual = new FileSample(sample.dialect(), rows, null).width();
    while (usual > 1 && names.size() > usual && names.get(names.size() - 1).isBlank()) {
      names.remove(names.size() - 1);
    }
    int width = endsInSeparators(rows, names.size(), usual) ? usual : names.size();
    long unitsLine = holdsUnits(rows) ? rows.get(0).line() : 0;
    Dialect dialect = sample.dialect().skipping(header.line() - 1);
    return new TableLayout(
        dialect, List.copyOf(names), width, titles, header.line(), unitsLine, kinds(rows, width));
  }

  private static TableLayout named(TextSource source, FileSample sample, List<String> names) {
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
    return new TableLayout(
        sample.dialect(),
        names,
        width,
        0,
        headerLine,
        unitsLine,
        kinds(records.subList(headerLine == 0 ? 0 : 1, records.size()), width));
  }

  private static List<FieldKind> kinds(List<Fields> rows, int width) {
    return IntStream.range(0, width).mapToObj(field -> FieldKind.ofColumn(rows, field)).toList();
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

  /**
   * Whether the first row has no value, but words or dashes where the others have values: in
   * several columns, or as all that it holds.
   */
  private static boolean holdsUnits(List<Fields> rows) {
    if (rows.size() < 4 || rows.get(0).size() < 2 || HeaderSearch.hasValue(rows.get(0))) {
      return false;
    }
    Fields first = rows.get(0);
    List<Fields> others = rows.subList(1, rows.size());
    int units = 0;
    boolean dashes = false;
    boolean label = false;
    for (int field = 0; field < first.size(); field++) {
      boolean words = FieldKind.of(first, field) == FieldKind.WORDS;
      if (FieldKind.ofColumn(others, field).isValue()) {
        units += words ? 1 : 0;
        dashes |= first.trimmedText(field).equals("-");
      } else {
        label |= words;
      }
    }
    return units > 1 || (!label && (units > 0 || dashes));
  }

  private static boolean endsInSeparators(List<Fields> rows, int named, int usual) {
    List<Fields> regular = rows.stream().filter(row -> row.size() == usual).toList();
    long ending = regular.stream().filter(row -> row.isBlankFrom(named)).count();
    return usual > named && 2 * ending > rows.size();
  }
}
