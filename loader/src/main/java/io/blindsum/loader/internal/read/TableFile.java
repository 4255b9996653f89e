package io.blindsum.loader.internal.read;

import java.util.List;

/** A file seen as a table: names, then rows. Not thread-safe. */
public interface TableFile {
  /** Finds out whether the source is CSV or JSON Lines, and where its table lies. */
  static TableFile of(TextSource source, ReadOptions options) {
    Boolean json = options.jsonLines();
    return (json != null ? json : JsonLinesFile.isOne(source, options))
        ? new JsonLinesFile(source)
        : new CsvFile(source, options);
  }

  TextSource source();

  /** The column names as they are spelt. Some may be blank or repeated. */
  List<String> header();

  /** Whether the separator suggests a country that writes decimal commas. */
  boolean suggestsDecimalComma();

  /**
   * Looks for rows of totals, which later passes over the {@link #rows} reject. After a whole pass
   * that showed no sign of any, this costs nothing.
   *
   * @return whether there are some
   * @throws io.blindsum.core.BlindsumException if a row may be totals or data
   */
  boolean rejectTotals();

  /** What was detected, in a few words. */
  String describe();

  /**
   * Reads the rows. Each has a {@linkplain Fields#problem problem}, or a field for every name of
   * the header.
   */
  Records rows();
}
