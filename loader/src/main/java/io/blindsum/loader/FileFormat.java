package io.blindsum.loader;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.internal.infer.PerColumn;
import io.blindsum.loader.internal.infer.ValueOptions;
import io.blindsum.loader.internal.read.Dialect;
import io.blindsum.loader.internal.read.ReadOptions;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How files are written, where detection is wrong or cannot tell. Whatever is not set, or is set to
 * null, is detected. A column named {@code *} stands for all that are not named. Not thread-safe.
 */
public final class FileFormat {
  /** As a separator it means a single column, and as a quote that quotes are ordinary text. */
  public static final char NONE = Dialect.NONE;

  private final Map<String, Boolean> decimalComma = new HashMap<>();
  private final Map<String, Boolean> dayFirst = new HashMap<>();
  private @Nullable Charset encoding;
  private @Nullable Boolean jsonLines;
  private @Nullable Character separator;
  private char quote = '"';
  private @Nullable Integer skipLines;
  private List<String> columns = List.of();
  private boolean keepAllRows;
  private @Nullable List<String> nulls;
  private @Nullable Integer firstYear;
  private @Nullable ZoneId zone;
  private boolean unescapeFormulas = true;

  public FileFormat withEncoding(@Nullable Charset encoding) {
    this.encoding = encoding;
    return this;
  }

  /** Says whether the files are JSON Lines or delimited. */
  public FileFormat withJsonLines(@Nullable Boolean jsonLines) {
    this.jsonLines = jsonLines;
    return this;
  }

  public FileFormat withSeparator(@Nullable Character separator) {
    require(
        separator == null || (separator != '\n' && separator != '\r'),
        "A line end cannot separate fields");
    this.separator = separator;
    return this;
  }

  public FileFormat withQuote(char quote) {
    require(!Character.isWhitespace(quote), "White space cannot quote fields");
    this.quote = quote;
    return this;
  }

  /** Says how many lines stand above the header, or above the rows if there is no header. */
  public FileFormat withSkipLines(@Nullable Integer lines) {
    require(lines == null || lines >= 0, "The lines to skip must be 0 or more");
    this.skipLines = lines;
    return this;
  }

  /** Names the columns of files that have no header. */
  public FileFormat withColumns(List<String> names) {
    this.columns = List.copyOf(names);
    return this;
  }

  /** Loads rows that look like totals, units or a repeated header, which are otherwise rejected. */
  public FileFormat withKeepAllRows(boolean keep) {
    this.keepAllRows = keep;
    return this;
  }

  public FileFormat withDecimalComma(String column, boolean comma) {
    decimalComma.put(column, comma);
    return this;
  }

  public FileFormat withDayFirst(String column, boolean first) {
    dayFirst.put(column, first);
    return this;
  }

  /** Sets the only words that mean null, in any column. An empty field always does. */
  public FileFormat withNulls(@Nullable List<String> words) {
    this.nulls = words == null ? null : List.copyOf(words);
    return this;
  }

  /** Reads a two-digit year as this year or one of the 99 after it. */
  public FileFormat withFirstYear(@Nullable Integer year) {
    require(year == null || (year >= 1000 && year <= 9900), "The first year must have four digits");
    this.firstYear = year;
    return this;
  }

  /** Sets the zone of timestamps that have no offset. The default is UTC. */
  public FileFormat withTimeZone(@Nullable ZoneId zone) {
    this.zone = zone;
    return this;
  }

  /** Whether to drop the apostrophe that an export puts before a formula. The default is true. */
  public FileFormat withUnescapeFormulas(boolean unescape) {
    this.unescapeFormulas = unescape;
    return this;
  }

  ReadOptions readOptions() {
    return new ReadOptions(encoding, jsonLines, separator, quote, skipLines, columns, keepAllRows);
  }

  ValueOptions valueOptions() {
    return new ValueOptions(
        new PerColumn<>(decimalComma),
        new PerColumn<>(dayFirst),
        nulls,
        firstYear,
        zone,
        unescapeFormulas);
  }

  static void require(boolean condition, String message) {
    if (!condition) {
      throw new BlindsumException(message);
    }
  }
}
