package io.blindsum.loader;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.dialect.CsvDialect;
import io.blindsum.loader.internal.infer.PerColumn;
import io.blindsum.loader.internal.infer.ValueOptions;
import io.blindsum.loader.internal.read.Dialect;
import io.blindsum.loader.internal.read.ReadOptions;
import io.blindsum.loader.internal.value.TimeFormat;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private final Map<String, TimeFormat> timeFormats = new HashMap<>();
  private @Nullable CsvDialect dialect;
  private boolean skipTotals;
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

  /** Sets the encoding of files that have no byte-order mark. The default is UTF-8. */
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

  /** Says how quotes are escaped, and which program's other conventions hold. */
  public FileFormat withDialect(@Nullable CsvDialect dialect) {
    this.dialect = dialect;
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

  /** Rejects rows that may be totals or data, at which a load otherwise stops. */
  public FileFormat withSkipTotals(boolean skip) {
    this.skipTotals = skip;
    return this;
  }

  /**
   * Says how a column spells its dates or times: {@code epoch-days}, {@code epoch-seconds}, {@code
   * epoch-millis}, {@code epoch-micros}, {@code epoch-nanos}, or a pattern of {@link
   * java.time.format.DateTimeFormatter}.
   */
  public FileFormat withTimeFormat(String column, String format) {
    timeFormats.put(column, TimeFormat.of(format));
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
    require(!keepAllRows || !skipTotals, "--keep-all-rows and --skip-totals contradict each other");
    return new ReadOptions(
        encoding,
        jsonLines,
        separator == null && isTableDump() ? Character.valueOf(',') : separator,
        quote,
        dialect,
        skipLines,
        columns,
        keepAllRows || isTableDump(),
        skipTotals);
  }

  ValueOptions valueOptions() {
    Map<String, Boolean> marks = new HashMap<>(decimalComma);
    if (isTableDump()) {
      marks.putIfAbsent(PerColumn.ALL, false);
    }
    return new ValueOptions(
        new PerColumn<>(marks),
        new PerColumn<>(dayFirst),
        new PerColumn<>(timeFormats),
        Objects.requireNonNullElse(dialect, CsvDialect.RFC4180),
        nulls == null && isTableDump() ? List.of() : nulls,
        firstYear,
        zone,
        unescapeFormulas && !isTableDump());
  }

  private boolean isTableDump() {
    return dialect != null && dialect.isTableDump();
  }

  static void require(boolean condition, String message) {
    if (!condition) {
      throw new BlindsumException(message);
    }
  }
}
