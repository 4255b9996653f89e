package io.blindsum.cli.internal.commands;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.FileFormat;
import io.blindsum.loader.dialect.CsvDialect;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code load} that override what is detected in a file. */
final class FormatOptions {
  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      split = ",",
      description = "The column names of a file with no header.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "The number of lines above the header, or above the rows with --columns.")
  private @Nullable Integer skipLines;

  @Option(
      names = "--format",
      paramLabel = "csv|json",
      description = "Delimited text, or one JSON object a line.")
  private @Nullable String format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "As in windows-1252. Default: UTF-8, or what a byte-order mark says.")
  private @Nullable Charset encoding;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "One character, 'tab', or 'none' for a single column.")
  private @Nullable String separator;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      description = "One character, or 'none'. Default: the double quote.")
  private String quote = "\"";

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "How quotes are escaped: rfc4180, backslash, or as cqlsh or dsbulk write them.")
  private @Nullable CsvDialect dialect;

  @Option(
      names = "--decimal-mark",
      paramLabel = "[COL=]point|comma",
      split = ",",
      description = "Settles whether 1,234 is a fraction.")
  private List<String> decimalMarks = new ArrayList<>();

  @Option(
      names = "--date-order",
      paramLabel = "[COL=]dmy|mdy",
      split = ",",
      description = "Settles whether 03/04/2021 is in April or in March.")
  private List<String> dateOrders = new ArrayList<>();

  @Option(
      names = "--time-format",
      paramLabel = "[COL=]FORMAT",
      description =
          "epoch-seconds, epoch-millis or the like, or a pattern such as 'dd.MM.yyyy HH:mm'.")
  private List<String> timeFormats = new ArrayList<>();

  @Option(
      names = "--first-year",
      paramLabel = "YEAR",
      description = "Two-digit years lie in the hundred years from this one.")
  private @Nullable Integer firstYear;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The zone of times that have no offset, as in Europe/Paris. Default: UTC.")
  private @Nullable ZoneId timeZone;

  @Option(
      names = "--null",
      paramLabel = "WORDS",
      split = ",",
      description = "The only words that mean null; '' for no word.")
  private @Nullable List<String> nulls;

  @Option(
      names = "--keep-all-rows",
      description = "Load rows that look like totals, units or a repeated header.")
  private boolean keepAllRows;

  @Option(names = "--skip-totals", description = "Leave out rows that may be totals or data.")
  private boolean skipTotals;

  @Option(
      names = "--no-unescape-formulas",
      description = "Keep the apostrophe that export puts before a formula.")
  private boolean keepApostrophes;

  FileFormat toFormat() {
    FileFormat result =
        new FileFormat()
            .withColumns(columns)
            .withSkipLines(skipLines)
            .withJsonLines(format == null ? null : isJson(format))
            .withEncoding(encoding)
            .withSeparator(separator == null ? null : character("--separator", separator))
            .withQuote(character("--quote", quote))
            .withFirstYear(firstYear)
            .withTimeZone(timeZone)
            .withNulls(nulls)
            .withDialect(dialect)
            .withKeepAllRows(keepAllRows)
            .withSkipTotals(skipTotals)
            .withUnescapeFormulas(!keepApostrophes);
    forEachColumn(
        decimalMarks,
        (column, mark) ->
            result.withDecimalComma(column, isFirst("--decimal-mark", mark, "comma", "point")));
    forEachColumn(
        dateOrders,
        (column, order) ->
            result.withDayFirst(column, isFirst("--date-order", order, "dmy", "mdy")));
    forEachColumn(timeFormats, result::withTimeFormat);
    return result;
  }

  /** Takes apart settings of the form {@code [COLUMN=]VALUE}. */
  static void forEachColumn(List<String> settings, BiConsumer<String, String> action) {
    for (String setting : settings) {
      int equals = setting.lastIndexOf('=');
      action.accept(equals < 0 ? "*" : setting.substring(0, equals), setting.substring(equals + 1));
    }
  }

  static boolean isJson(String format) {
    return format.equalsIgnoreCase("jsonl") || isFirst("--format", format, "json", "csv");
  }

  private static boolean isFirst(String option, String value, String first, String second) {
    if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
      throw new BlindsumException(
          "%s takes %s or %s, not '%s'".formatted(option, first, second, value));
    }
    return value.equalsIgnoreCase(first);
  }

  private static char character(String option, String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "none" -> FileFormat.NONE;
      case "tab", "\\t" -> '\t';
      default -> {
        if (value.length() != 1) {
          throw new BlindsumException(option + " takes one character, 'tab' or 'none'");
        }
        yield value.charAt(0);
      }
    };
  }
}
