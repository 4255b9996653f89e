package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A delimited file. Not thread-safe. */
final class CsvFile implements TableFile {
  static final String NAME_A_DIALECT =
      "Pass --dialect backslash if backslashes are escapes, --dialect cqlsh or --dialect dsbulk if that program wrote the file, or --dialect rfc4180 if they are text";
  private static final String KEEP = "; --keep-all-rows loads it";

  private final TextSource source;
  private final TableLayout layout;
  private final ReadOptions options;

  private long[] totalLines = {};

  /**
   * Whether no more totals are to be found: a whole pass has shown no sign of any, or a search was
   * made.
   */
  private boolean screened;

  CsvFile(TextSource source, ReadOptions options) {
    this.source = source;
    this.options = options;
    TextSurvey text = source.survey();
    if (options.dialect() == null && text.escapeLine() > 0 && !text.rulesOutEscapes()) {
      throw mayBeEscaped(text.escapeLine());
    }
    layout = TableLayout.detect(source, options);
  }

  private BlindsumException mayBeEscaped(long line) {
    return new BlindsumException(
        "%s, line %d has a backslash that may escape the character after it. %s"
            .formatted(source.name(), line, NAME_A_DIALECT));
  }

  @Override
  public TextSource source() {
    return source;
  }

  @Override
  public List<String> header() {
    return layout.header();
  }

  @Override
  public boolean suggestsDecimalComma() {
    return layout.dialect().separator() == ';';
  }

  @Override
  public String describe() {
    String header =
        layout.headerLine() == 0 ? "no header" : "header on line " + layout.headerLine();
    String titles = layout.titles() == 0 ? "" : " (the lines above it are skipped)";
    return source.charset().name() + ", " + layout.dialect().describe() + ", " + header + titles;
  }

  @Override
  public boolean rejectTotals() {
    boolean onlyNumbers = layout.kinds().stream().allMatch(FieldKind::isNumberOrBlank);
    if (options.keepAllRows() || (screened && !onlyNumbers)) {
      return false;
    }
    TotalsSearch search = new TotalsSearch(layout.kinds());
    try (Records rows = rows()) {
      for (Fields row; (row = rows.next()) != null; ) {
        if (row.problem() == null) {
          search.add(row);
        }
      }
    }
    TotalsSearch.FoundTotals found = search.finish();
    long[] doubts = found.doubts();
    if (doubts.length > 0 && !options.skipTotals()) {
      throw new BlindsumException(
          "%s, line %d%s may hold totals, which sums would count twice, or data. Pass --skip-totals to leave such rows out, or --keep-all-rows to load them"
              .formatted(
                  source.name(),
                  doubts[0],
                  doubts.length == 1 ? "" : " and %,d more".formatted(doubts.length - 1)));
    }
    totalLines =
        LongStream.concat(Arrays.stream(found.totals()), Arrays.stream(doubts)).sorted().toArray();
    screened = true;
    return totalLines.length > 0;
  }

  @Override
  public Records rows() {
    return new Rows(new CsvRecords(source, layout.dialect()));
  }

  private final class Rows implements Records {
    private final Records records;
    private final int firstNameLength = layout.header().get(0).strip().length();
    private boolean headerPassed = layout.headerLine() == 0;
    private boolean watching = !screened && !options.keepAllRows();

    Rows(Records records) {
      this.records = records;
    }

    @Override
    public @Nullable Fields next() {
      if (!headerPassed) {
        headerPassed = true;
        records.next();
      }
      Fields record = records.next();
      if (record == null) {
        screened |= watching;
        return null;
      } else if (record.hasStrayQuote()
          && options.dialect() == null
          && source.survey().hasEscapedQuote()) {
        throw mayBeEscaped(record.line());
      }
      if (record.size() != layout.width()) {
        record.reject(
            "the row has %d fields where %d are expected".formatted(record.size(), layout.width()));
      } else if (!record.isBlankFrom(layout.header().size())) {
        record.reject("the row has a value after its last column");
      } else if (!options.keepAllRows()) {
        rejectIfNotData(record);
      }
      return record;
    }

    private void rejectIfNotData(Fields record) {
      if (record.line() == layout.unitsLine()) {
        record.reject("the row looks like units or a header" + KEEP);
      } else if (repeatsHeader(record)) {
        record.reject("the row repeats the header" + KEEP);
      } else if (Arrays.binarySearch(totalLines, record.line()) >= 0) {
        record.reject("the row holds totals, which sums would count twice" + KEEP);
      }
      watching = watching && !RowAppearance.of(record, layout.kinds()).standsOut();
    }

    private boolean repeatsHeader(Fields record) {
      int extra = record.trimmedEnd(0) - record.trimmedStart(0) - firstNameLength;
      return (extra == 0 || (extra == 1 && record.chars()[0] == '\ufeff'))
          && layout.header().size() > 1
          && TableLayout.repeats(record, layout.header());
    }

    @Override
    public void close() {
      records.close();
    }
  }
}
