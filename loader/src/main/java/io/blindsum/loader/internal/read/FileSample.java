package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.dialect.CsvDialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The first records of a file under one dialect. The best sample tells the file's dialect. */
record FileSample(Dialect dialect, List<Fields> records, @Nullable BlindsumException failure) {
  private static final int MAX_RECORDS = 200;
  private static final int MAX_CHARACTERS = 1 << 20;

  /** On a tie the earlier wins: a comma is the likeliest to be part of a value. */
  private static final List<Character> SEPARATORS = List.of('\t', '|', ';', ',');

  static FileSample detect(TextSource source, ReadOptions options) {
    long skip = options.skipLines() == null ? 0 : options.skipLines();
    Character separator = options.separator();
    List<Fields> lines = take(source, Dialect.LINES.skipping(skip), 1).orFail().records;
    if (!lines.isEmpty() && lines.get(0).text(0).matches("\"?sep=.\"?")) {
      separator = separator != null ? separator : lines.get(0).text(0).replace("\"", "").charAt(4);
      skip = lines.get(0).line();
    }
    if (separator == null && options.columns().size() == 1 && !endsWithPipe(lines)) {
      separator = Dialect.NONE;
    }
    if (separator != null) {
      return take(source, separator, options, skip).orFail();
    }
    FileSample best = null;
    for (char candidate : SEPARATORS) {
      FileSample sample = take(source, candidate, options, skip);
      if (sample.isTable() && (best == null || sample.score() > best.score())) {
        best = sample;
      }
    }
    return (best != null ? best : take(source, Dialect.NONE, options, skip)).orFail();
  }

  private static boolean endsWithPipe(List<Fields> lines) {
    return !lines.isEmpty() && lines.get(0).text(0).endsWith("|");
  }

  private static FileSample take(
      TextSource source, char separator, ReadOptions options, long skip) {
    char quote = options.quote();
    CsvDialect style = Objects.requireNonNullElse(options.dialect(), CsvDialect.RFC4180);
    if (separator == quote && quote != Dialect.NONE) {
      throw new BlindsumException("The separator and the quote must differ");
    }
    FileSample plain = take(source, new Dialect(separator, quote, style, false, skip), MAX_RECORDS);
    return style == CsvDialect.RFC4180 && plain.isPadded()
        ? take(source, new Dialect(separator, quote, style, true, skip), MAX_RECORDS)
        : plain;
  }

  static FileSample take(TextSource source, Dialect dialect, int maxRecords) {
    List<Fields> records = new ArrayList<>();
    try (Records reader = new CsvRecords(source, dialect)) {
      long characters = 0;
      while (records.size() < maxRecords && characters < MAX_CHARACTERS) {
        Fields record = reader.next();
        if (record == null) {
          break;
        }
        records.add(record.copy());
        characters += record.end(record.size() - 1) + record.size();
      }
      return new FileSample(dialect, records, null);
    } catch (BlindsumException e) {
      // It may be only this dialect that fails.
      return new FileSample(dialect, records, e);
    }
  }

  private FileSample orFail() {
    if (failure != null) {
      throw failure;
    }
    return this;
  }

  /** The commonest number of fields above one, the earliest on a tie; 1 if there is none. */
  int width() {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    for (Fields record : records) {
      if (record.size() > 1 && record.problem() == null) {
        counts.merge(record.size(), 1, Integer::sum);
      }
    }
    int width = 1;
    for (Map.Entry<Integer, Integer> entry : counts.entrySet()) {
      if (entry.getValue() > counts.getOrDefault(width, 0)) {
        width = entry.getKey();
      }
    }
    return width;
  }

  /** Whether most records are split, from the first that is. */
  private boolean isTable() {
    int first = 0;
    while (first < records.size() && records.get(first).size() == 1) {
      first++;
    }
    long split = records.stream().filter(record -> record.size() > 1).count();
    return width() > 1 && 2 * split >= records.size() - first && (first == 0 || split > 1);
  }

  /** How many records agree on the width. Splitting the first line breaks a near tie. */
  private double score() {
    int width = width();
    long agreeing = records.stream().filter(r -> r.size() == width && r.problem() == null).count();
    return agreeing + (records.get(0).size() > 1 ? 0.5 : 0);
  }

  /** Whether a space starts every unquoted field after a separator, in the header too. */
  private boolean isPadded() {
    boolean any = false;
    for (Fields record : records) {
      for (int field = 1; field < record.size(); field++) {
        if (record.start(field) < record.end(field) && !record.isQuoted(field)) {
          if (record.chars()[record.start(field)] != ' ') {
            return false;
          }
          any = true;
        }
      }
    }
    return any;
  }
}
