package io.blindsum.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.dialect.CsvDialect;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Known tables, written in random dialects. A load gives their rows, or names an option it needs.
 */
class RandomDialectsTest {
  private static final List<String> TEXTS =
      List.of(
          "Zoë",
          "Li, Bo",
          "a;b",
          "say \"hi\"",
          "two\nlines",
          "C:\\temp",
          "x|y",
          "Total Recall",
          "Ann",
          "Bo",
          "5\" nail",
          "Ås");
  private static final Pattern OPTION = Pattern.compile("--[a-z-]+");

  private record Line(int id, String text, LocalDate day, BigDecimal amount) {}

  @Test
  void should_give_the_known_rows_or_name_an_option_that_does() {
    Map<String, Integer> stops = new TreeMap<>();
    int direct = 0;
    for (int seed = 0; seed < 2000; seed++) {
      Export export = new Export(new Random(seed));
      List<String> used = new ArrayList<>();

      Parsed parsed = load(export, used);

      assertThat(parsed.rows().stream().map(RandomDialectsTest::withoutTrailingZeros))
          .as("seed %d with %s:%n%s", seed, used, export.text)
          .containsExactlyElementsOf(export.expected());
      used.forEach(option -> stops.merge(option, 1, Integer::sum));
      direct += used.isEmpty() ? 1 : 0;
    }
    assertThat(stops)
        .containsKeys(
            "--columns",
            "--date-order",
            "--decimal-mark",
            "--dialect",
            "--encoding",
            "--skip-lines",
            "--skip-totals");
    assertThat(direct).isGreaterThan(400);
  }

  /** Answers each stop with the first option that it names and that the file has a use for. */
  private static Parsed load(Export export, List<String> used) {
    FileFormat format = new FileFormat();
    while (true) {
      try {
        return Parsed.of(
            export.text.toString().getBytes(export.charset), o -> o.withFormat(format));
      } catch (BlindsumException stop) {
        String option =
            OPTION
                .matcher(stop.getMessage())
                .results()
                .map(MatchResult::group)
                .filter(name -> export.options.containsKey(name) && !used.contains(name))
                .findFirst()
                .orElseThrow(
                    () ->
                        new AssertionError(
                            "No option helps after " + used + ":\n" + export.text, stop));
        assertThat(stop.getMessage()).containsPattern("line \\d");
        export.options.get(option).accept(format);
        used.add(option);
      }
    }
  }

  private static String withoutTrailingZeros(String row) {
    int last = row.lastIndexOf('|') + 1;
    return row.substring(0, last)
        + new BigDecimal(row.substring(last)).stripTrailingZeros().toPlainString();
  }

  /** A random table as some program saves it, and the options that are true of it. */
  private static final class Export {
    final StringBuilder text = new StringBuilder();
    final Map<String, Consumer<FileFormat>> options = new HashMap<>();
    final Charset charset;

    private final Random random;
    private final List<Line> lines = new ArrayList<>();
    private final String separator;
    private final String lineEnd;
    private final boolean backslash;
    private final boolean quoteAll;
    private final DecimalFormat numbers;
    private final DateTimeFormatter dates;

    Export(Random random) {
      this.random = random;
      separator = pick(",", ";", "\t", "|");
      lineEnd = pick("\n", "\r\n");
      backslash = random.nextInt(5) == 0;
      quoteAll = random.nextInt(5) == 0;
      charset = Charset.forName(pick("UTF-8", "UTF-8", "UTF-16", "windows-1252"));
      int scale = pick(0, 2, 3);
      boolean comma = random.nextBoolean();
      numbers = numberFormat(scale, comma);
      String datePattern =
          pick("yyyy-MM-dd", "dd.MM.yyyy", "M/d/yyyy", "d MMM yyyy", "yyyy.MM.dd.");
      dates = DateTimeFormatter.ofPattern(datePattern, Locale.ENGLISH);
      int days = pick(5, 900);
      int bound = pick(900, 90_000, 90_000_000);
      for (int id = 1, count = 4 + random.nextInt(8); id <= count; id++) {
        BigDecimal amount =
            BigDecimal.valueOf((10 + random.nextInt(bound)) * pick(1, 1, 1, -1), scale);
        lines.add(
            new Line(
                id,
                pick(TEXTS.toArray(String[]::new)),
                LocalDate.ofEpochDay(17_988 + random.nextInt(days)),
                amount));
      }
      options.put("--encoding", format -> format.withEncoding(charset));
      options.put("--decimal-mark", format -> format.withDecimalComma("amount", comma));
      options.put(
          "--date-order", format -> format.withDayFirst("day", datePattern.startsWith("d")));
      options.put(
          "--dialect",
          format -> format.withDialect(backslash ? CsvDialect.BACKSLASH : CsvDialect.RFC4180));
      writeHead();
      writeRows();
    }

    private DecimalFormat numberFormat(int scale, boolean comma) {
      DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.ROOT);
      symbols.setDecimalSeparator(comma ? ',' : '.');
      symbols.setGroupingSeparator(pick(comma ? '.' : ',', comma ? '.' : ',', ' ', '\''));
      String digits =
          pick("0", "#,##0", scale > 0 ? "000000000" : "0")
              + (scale > 0 ? "." + "0".repeat(scale) : "");
      return new DecimalFormat(
          pick("N;-N", "N;-N", "$N;($N)", "N €;-N €", "£N;- £N").replace("N", digits), symbols);
    }

    private void writeHead() {
      int above = pick(0, 0, 0, 1, 2, 3);
      switch (above) {
        case 1 -> write("Ledger");
        case 2 -> {
          write("Account", "0012345");
          text.append(lineEnd);
        }
        case 3 -> {
          write("Holder", "A. Example", "", "");
          write("Bank", "Example Bank", "Town", "");
          write("", "", "", "");
        }
        default -> {}
      }
      if (above > 0 || random.nextInt(5) > 0) {
        write("Id", "Text", "Day", "Amount");
        options.put("--skip-lines", format -> format.withSkipLines(above));
      } else {
        options.put(
            "--columns", format -> format.withColumns(List.of("id", "text", "day", "amount")));
      }
    }

    private void writeRows() {
      String label = pick(null, null, null, "Total", "Summe", "Total EMEA", "");
      int group = pick(2, 3, 100);
      boolean above = random.nextBoolean();
      if (label != null) {
        options.put("--skip-totals", format -> format.withSkipTotals(true));
      }
      for (int start = 0; start < lines.size(); start += group) {
        List<Line> run = lines.subList(start, Math.min(lines.size(), start + group));
        String sum =
            numbers.format(run.stream().map(Line::amount).reduce(BigDecimal.ZERO, BigDecimal::add));
        if (label != null && above) {
          write("", label, "", sum);
        }
        run.forEach(
            line ->
                write(
                    "" + line.id(),
                    line.text(),
                    dates.format(line.day()),
                    numbers.format(line.amount())));
        if (label != null && !above) {
          write("", label, "", sum);
        }
      }
    }

    private void write(String... fields) {
      StringJoiner line = new StringJoiner(separator, "", lineEnd);
      for (String field : fields) {
        boolean quoted =
            quoteAll || field.contains(separator) || field.contains("\"") || field.contains("\n");
        String escaped =
            backslash
                ? field.replace("\\", "\\\\").replace("\"", "\\\"")
                : field.replace("\"", "\"\"");
        line.add(quoted ? '"' + escaped + '"' : escaped);
      }
      text.append(line);
    }

    List<String> expected() {
      return lines.stream()
          .map(
              line ->
                  withoutTrailingZeros(
                      line.id() + "|" + line.text() + "|" + line.day() + "|" + line.amount()))
          .toList();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
