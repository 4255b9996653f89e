package io.blindsum.loader.internal.read;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A delimited file. Not thread-safe. */
final class CsvFile implements TableFile {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)((grand|sub) ?)?(totals?|sum|summe|gesamt|totale|totaal):?");
  private static final String KEEP = "; --keep-all-rows loads it";

  private final Source source;
  private final Layout layout;
  private final boolean keepAllRows;

  CsvFile(Source source, ReadOptions options) {
    this.source = source;
    layout = Layout.detect(source, options);
    keepAllRows = options.keepAllRows();
  }

  @Override
  public Source source() {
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
  public Records rows() {
    return new Rows(new CsvRecords(source.openText(), source.name(), layout.dialect()));
  }

  private final class Rows implements Records {
    private final Records records;
    private final int firstNameLength = layout.header().get(0).strip().length();
    private @Nullable Fields ahead;
    private boolean headerPassed = layout.headerLine() == 0;

    Rows(Records records) {
      this.records = records;
    }

    @Override
    public @Nullable Fields next() {
      if (!headerPassed) {
        headerPassed = true;
        records.next();
      }
      Fields record = ahead != null ? ahead : records.next();
      ahead = null;
      if (record == null) {
        return null;
      }
      if (record.size() != layout.width()) {
        record.reject(
            "the row has %d fields where %d are expected".formatted(record.size(), layout.width()));
      } else if (!Layout.isBlankFrom(record, layout.header().size())) {
        record.reject("the row has a value after its last column");
      }
      return keepAllRows ? record : rejectIfNotData(record);
    }

    private Fields rejectIfNotData(Fields record) {
      if (record.line() == layout.unitsLine()) {
        record.reject("the row looks like units or a header" + KEEP);
      } else if (repeatsHeader(record)) {
        record.reject("the row repeats the header" + KEEP);
      } else if (startsWithTotal(record)) {
        Fields held = record.copy();
        ahead = records.next();
        // Footnotes may follow the totals.
        if (ahead == null || ahead.size() != layout.width() || Layout.isBlankFrom(ahead, 1)) {
          held.reject("the last row looks like totals, which sums would count twice" + KEEP);
        }
        return held;
      }
      return record;
    }

    private boolean repeatsHeader(Fields record) {
      int extra = record.trimmedEnd(0) - record.trimmedStart(0) - firstNameLength;
      return (extra == 0 || (extra == 1 && record.chars()[0] == '\ufeff'))
          && layout.header().size() > 1
          && Layout.repeats(record, layout.header());
    }

    private boolean startsWithTotal(Fields record) {
      int field = 0;
      while (field < record.size() - 1 && record.isBlank(field)) {
        field++;
      }
      int start = record.trimmedStart(field);
      int length = record.end(field) - start;
      return record.size() > 1
          && length >= 3
          && length <= 16
          && "TtSsGg".indexOf(record.chars()[start]) >= 0
          && TOTAL.matcher(record.trimmedText(field)).matches();
    }

    @Override
    public void close() {
      records.close();
    }
  }
}
